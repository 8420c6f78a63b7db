let tilt = 0
let buttons = 0
basic.forever(function () {
    tilt = input.acceleration(Dimension.X)
    buttons = 0
    if (input.buttonIsPressed(Button.B)) {
        buttons += 1
    }
    if (input.buttonIsPressed(Button.A)) {
        buttons += -1
    }
    serial.writeNumbers([tilt, buttons])
})
basic.forever(function () {
    if (tilt < -200) {
        basic.showArrow(ArrowNames.West)
    } else if (tilt > 200) {
        basic.showArrow(ArrowNames.East)
    } else {
        basic.showArrow(ArrowNames.North)
    }
})
