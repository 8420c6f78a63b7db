import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from anywheel_renderer.geometry.edges import Edges
from anywheel_renderer.geometry.mesh import Mesh
from anywheel_renderer.geometry.polygons import areas_m2, mended, merged, shared, triangles_of, without

# On so coarse a grid, rings often touch or cross themselves and each other.
rings = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3, max_size=7).map(shapely.Polygon)


@given(st.lists(rings, min_size=1, max_size=4))
def test_triangles_cover_a_shape_once_and_face_up(holes):
    shape = without(shapely.box(-1, -1, 5, 6), merged([mended(hole) for hole in holes]))
    triangles = triangles_of(shape)
    assert (areas_m2(triangles) > 0).all()
    assert areas_m2(triangles).sum() == pytest.approx(shape.area, abs=0.1)
    assert (merged(shapely.polygons(triangles)) ^ shape).area < 0.1


def test_a_chain_of_holes_that_touch_is_filled_too():
    """GEOS cannot triangulate this one as it is."""
    holes = [
        [(4, 2), (5, 2), (6, 4)],
        [(3, 8 / 3), (3, 2), (2, 2), (10 / 3, 4 / 3), (4, 2)],
        [(3, 4), (5, 5), (1, 4), (3, 8 / 3)],
        [(2, 0), (4, 1), (10 / 3, 4 / 3)],
    ]
    shape = shapely.Polygon([(6, -1), (-1, -1), (-1, 7), (6, 7), (6, 4)], holes)
    assert areas_m2(triangles_of(shape)).sum() == pytest.approx(shape.area, abs=0.1)


@given(rings, rings)
def test_a_cut_gives_an_area_even_from_invalid_shapes(a, b):
    for result in (without(a, b), shared(a, b), merged([a, b])):
        assert result.geom_type in ("Polygon", "MultiPolygon")


@given(rings, rings)
def test_a_shape_is_what_it_shares_with_another_and_the_rest(a, b):
    a, b = mended(a), mended(b)
    assert shared(a, b).area + without(a, b).area == pytest.approx(a.area, abs=1e-4)


def test_a_wall_along_the_edges_faces_away_from_the_polygon_and_into_its_hole():
    edges = Edges.of(shapely.box(0, 0, 10, 10, ccw=False) - shapely.box(4, 4, 6, 6))
    wall = Mesh.quads(edges.band((0.0, 0.0), (0.0, 2.0)), "#ffffff")
    from_middle = wall.positions.mean(axis=1) - (5, 5, 0)
    assert sorted((from_middle * wall.normals[:, 0]).sum(axis=1)) == pytest.approx([-1] * 8 + [5] * 8)
    assert np.abs(edges.band((0.0, 0.0), (1.0, 0.0))[..., :2] - 5).max() == pytest.approx(6)
