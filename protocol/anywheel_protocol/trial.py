"""The tidy CSV of one trial, which the simulator writes and a study's report reads."""

SCENARIO_TASKS = ("car-following", "pedestrian", "cut-in", "take-over")
"""The tasks that are written as scenarios."""
OWN_SCENARIO = "scenario"
"""The name of the task when it is a scenario's file."""
TASKS = ("lane-keeping", "lane-change", "obstacle", "braking", *SCENARIO_TASKS)

TRIAL_COLUMNS = {
    "time_s": "Simulated time since the countdown ended; 60 rows a second until the task ends",
    "live": "1 while the seat's device is connected",
    "frame_ms": "How long the frame that held this row took, by the clock",
    "sample_seq": "The number of the device's newest sample",
    "raw_x": "Steering before shaping, in the device's own unit; empty if it has none",
    "raw": "All the device's values before shaping, as JSON. Any channels are under `channels`",
    "steer": "As the hub shaped it, from -1 (left) to 1 (right)",
    "throttle": "As the hub shaped it, from 0 to 1",
    "brake": "As the hub shaped it, from 0 to 1",
    "handbrake": "0 or 1",
    "wheel_deg": "The steering wheel's angle, clockwise",
    "x_m": "East, of the ground point midway between the axles",
    "y_m": "North",
    "z_m": "Up",
    "yaw_deg": "Where the car points, anticlockwise from east",
    "course_deg": "Where it is going, anticlockwise from east",
    "yaw_rate_dps": "Anticlockwise",
    "speed_mps": "Negative in reverse",
    "s_m": "Distance along the course from its start; it does not wrap round",
    "road_offset_m": "Left of the road's centre line",
    "lane_offset_m": "Left of the centre of the lane that the driver should be in",
    "lane_width_m": "Of that lane",
    "lane_heading_deg": "The lane's direction at the car, anticlockwise from east",
    "lane_curvature_per_m": "Of that lane's centre, positive in a left bend",
    "reference_offset_m": "The lane change task's reference path, left of the centre line; otherwise empty",
    "cones_hit": "So far",
    "collisions": "So far",
    "event": "What happened since the last row, separated by spaces",
    "wall_time_s": "The row's moment on the wall clock, in seconds since 1970 began in UTC",
    "hub_time_s": "The same moment on the hub's monotonic clock",
    "road_wheel_deg": "The road wheels' angle after the steering assist, clockwise, as one wheel in mid-axle",
    "presses": "Each press since the last row, as BUTTON@TIME, with the `hub_time_s` at which the hub got it",
}

DRT_COLUMNS = {
    "drt_lit": "1 while the red dot is on",
    "drt_shown_s": "With `drt`: the `hub_time_s` at which the first frame with the dot had been shown",
    "drt_pressed_s": "With a response: the `hub_time_s` at which the hub got it",
}
"""What the detection response task adds."""

CAR_CHANNELS = (
    *("time_s", "steer", "throttle", "brake", "wheel_deg", "road_wheel_deg"),
    *("x_m", "y_m", "yaw_deg", "speed_mps", "s_m", "lane_offset_m"),
)
"""The columns that go out over Lab Streaming Layer."""

SCENARIO_COLUMNS = {
    "automated": "1 while the car drives itself",
    "lead": "The nearest actor ahead in the car's path; it and the next four are empty if there is none",
    "lead_gap_m": "From bumper to bumper, along the road",
    "lead_speed_mps": "Along the road",
    "time_headway_s": "The gap over the car's speed; empty while the car stands",
    "ttc_s": "The gap over the closing speed; empty while the car is not closing",
    "hazard": "The actor of the event that is being measured; otherwise empty",
    "hazard_gap_m": "As for the lead, in any lane; it and the next two are empty unless it is ahead",
    "hazard_speed_mps": "Along the road",
    "hazard_ttc_s": "The gap over the closing speed; empty while the car is not closing",
}
"""What a scenario's trial has beside `TRIAL_COLUMNS`."""

SCENARIO_EVENTS = {
    "event:NAME": "One of the scenario's events began. One that repeats is NAME#1, NAME#2 and so on",
    "hazard:NAME": "With `event`: it has a hazard, and is measured from this row",
    "hazard_end": "The measuring of that event ended",
    "brake": "The brake was first pressed after a hazard",
    "anticipation": "With `hazard`: the brake was already down, so no `brake` follows",
    "marker:NAME": "A `marker` action",
    "automation": "The car began to drive itself",
    "request": "The participant was asked to take over",
    "take_over": "The participant took over, by steering or braking",
}

EVENTS = {
    "start": "The first row",
    "sign": "A lane change sign became readable",
    "signal": "The signal turned red",
    "brake": "The brake was first pressed after a signal",
    "anticipation": "With `signal`: the brake was already down, so no `brake` follows",
    "stopped": "The car came to rest after a signal",
    "green": "The signal turned green again, after braking",
    "missed": "The signal turned green again, and the brake was never pressed",
    "cone": "A cone was hit",
    "collision": "The car hit something solid",
    "reset": "The car was put back on the road",
    "drt": "The second task's red dot came on",
    "dropout": "The device went silent",
    "resumed": "The first row after a study's experimenter paused the drive",
    "timeout": "With `end`: the time limit ended the trial",
    "end": "The last row of a finished trial",
}
