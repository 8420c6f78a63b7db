# What a remote and a bridge must agree on.
import radio


def join(group):
    radio.config(
        group=group,
        # Boards on one channel talk over each other whatever their group, so groups are spread out.
        # The first few lie above Wi-Fi's channel 11.
        channel=80 - 2 * (group % 40),
        address=0x2A775731,  # not the default, so that a class's other radio programs are not heard
        data_rate=radio.RATE_2MBIT,  # short packets collide less
        power=7,
        queue=10,
    )
    radio.on()
