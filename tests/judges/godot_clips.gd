# Godot's part of fbx.mjs: prints the length of each clip in baked.fbx, in seconds.
extends SceneTree


func _init() -> void:
	var document := FBXDocument.new()
	var state := FBXState.new()
	var lengths: Array[float] = []
	if document.append_from_file("baked.fbx", state) == OK:
		var scene := document.generate_scene(state)
		for player: AnimationPlayer in scene.find_children("*", "AnimationPlayer"):
			for clip: String in player.get_animation_list():
				lengths.append(player.get_animation(clip).length)
		scene.free()
	print("lengths ", JSON.stringify(lengths))
	quit()
