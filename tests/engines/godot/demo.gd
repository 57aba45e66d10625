extends "support.gd"
## Plays the demo with its keys and its mouse. On a display, it leaves pictures in the project's folder.


func press(key: Key, is_down := true) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)


func picture(name: String) -> void:
	if DisplayServer.get_name() != "headless":
		await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png("res://%s.png" % name)


func run() -> void:
	change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await seconds(0.5)
	var edge: CharacterBody3D = current_scene.get_node("OnTheEdge")
	var by_the_wall: CharacterBody3D = current_scene.get_node("ByTheWall")
	await picture("0")
	press(KEY_D)
	await seconds(0.7)
	press(KEY_D, false)
	press(KEY_SPACE)
	current_scene.shoot(current_scene.camera.unproject_position(at(by_the_wall.tonus, "chest")), true)
	for index in 4:
		await seconds(0.45)
		await picture(str(index + 1))
	require(at(edge.tonus).y < 1.2 and by_the_wall.tonus.is_limp(), at(edge.tonus))
	press(KEY_G)
	press(KEY_TAB)
	await seconds(9)
	await picture("5")
	require(
		edge.position.x > 1 and at(edge.tonus).y > edge.position.y + 0.8 and not by_the_wall.tonus.is_limp(),
		[edge.position, at(edge.tonus)]
	)
	press(KEY_R)
	await seconds(0.5)
	require(current_scene.get_node("OnTheEdge").tonus.is_running(), "it does not start again")
