extends "support.gd"
## Plays replay.json with Godot's own importer, AnimationPlayer and bodies, and writes where the bones were drawn.


func run() -> void:
	var given: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://replay.json"))
	var level := floored()
	with_shape(level, StaticBody3D.new(), box(2.0 * vector(given.wall_half)), vector(given.wall_center))
	var tonus := spawn(level, vector(given.roots[0]), given.model)
	var skeleton: Skeleton3D = tonus.get_parent()
	var places := watch(skeleton)
	var player := player_of(tonus)
	player.get_animation(given.clip).loop_mode = Animation.LOOP_LINEAR
	player.play(given.clip)
	# The player advances before the character first reads it.
	player.seek(fposmod(given.start - 1.0 / 60.0, player.current_animation_length))
	var drawn := []
	for step: int in given.roots.size():
		model_of(tonus).position = vector(given.roots[step])
		if step == given.hit_step:
			tonus.hit(given.struck, vector(given.hit_point), vector(given.hit_direction), given.hit_strength)
		await process_frame
		drawn.append(places.map(func(it: Vector3) -> Array: return [it.x, it.y, it.z]))
	require(tonus.get_warnings().is_empty(), tonus.get_warnings())
	var names := range(places.size()).map(skeleton.get_bone_name)
	FileAccess.open("res://drawn.json", FileAccess.WRITE).store_string(JSON.stringify([names, drawn], "", false, true))
