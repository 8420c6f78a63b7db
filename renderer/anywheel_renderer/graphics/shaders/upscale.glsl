// Stretches a picture over the viewport.
between vec2 place;

#ifdef VERTEX
in vec2 square_corner;
void main() {
    place = square_corner * 0.5 + 0.5;
    gl_Position = vec4(square_corner, 0.0, 1.0);
}
#else
uniform sampler2D picture;
out vec4 pixel;
void main() {
    pixel = texture(picture, place);
}
#endif
