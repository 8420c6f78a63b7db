# A whole renderer for Godot 4: attach this script to a Node2D, and run the scene.
extends Node2D

const SILENT_AFTER_MS := 250
const RETRY_AFTER_MS := 500

@export var hub := "127.0.0.1:8890"

var _stream := WebSocketPeer.new()
var _hub_run := ""
var _seat := {}
var _heard_at := 0
var _tried_at := -RETRY_AFTER_MS


func _ready() -> void:
	position = get_viewport_rect().size / 2


func _process(seconds: float) -> void:
	var now := Time.get_ticks_msec()
	_stream.poll()
	if _stream.get_ready_state() == WebSocketPeer.STATE_CLOSED and now - _tried_at > RETRY_AFTER_MS:
		_tried_at = now
		_stream.connect_to_url("ws://%s/stream" % hub)
	while _stream.get_available_packet_count() > 0:
		_take(JSON.parse_string(_stream.get_packet().get_string_from_utf8()))
		_heard_at = now
	# A silent hub's last controls must not stick.
	if _seat.is_empty() or now - _heard_at > SILENT_AFTER_MS:
		return
	rotation += _seat["steer"] * 3.5 * seconds
	position += transform.x * (_seat["throttle"] - _seat["brake"]) * 300.0 * seconds
	position = position.posmodv(get_viewport_rect().size)


func _take(snapshot: Dictionary) -> void:
	var seat: Dictionary = snapshot["seats"][0]
	# Presses are running totals, so no tap is missed. They start afresh with each run of the hub.
	if snapshot["hub"] == _hub_run:
		for button in seat["presses"]:
			for _press in int(seat["presses"][button] - _seat["presses"].get(button, 0)):
				_on_pressed(button)
	_hub_run = snapshot["hub"]
	_seat = seat


func _on_pressed(button: String) -> void:
	if button == "action":
		position = get_viewport_rect().size / 2


func _draw() -> void:
	var corners := PackedVector2Array([Vector2(-16, -14), Vector2(34, 0), Vector2(-16, 14)])
	draw_colored_polygon(corners, Color("ffbe3c"))
