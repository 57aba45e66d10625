extends SceneTree
## What the Godot tests share. Each runs with `--fixed-fps`, and ends by printing "done".


func _initialize() -> void:
	await process_frame
	await call(&"run")
	print("done")
	quit()


func require(holds: bool, what: Variant) -> void:
	if not holds:
		push_error("failed: %s" % [what])


## Ends just before the next frame is processed.
func frames(count: int) -> void:
	for _frame in count:
		await process_frame


func seconds(length: float) -> void:
	await create_timer(length).timeout


func skeleton_of(model: Node) -> Skeleton3D:
	return model.find_children("*", "Skeleton3D", true, false)[0]


func player_of(tonus: TonusCharacter) -> AnimationPlayer:
	return model_of(tonus).get_node("AnimationPlayer")


func model_of(tonus: TonusCharacter) -> Node3D:
	return tonus.get_parent().owner


func spawn(parent: Node, at: Vector3, model := "hero.glb", tuning := "hero.tuning.json") -> TonusCharacter:
	var made: Node3D = load("res://" + model).instantiate()
	var tonus := TonusCharacter.new()
	tonus.tuning = "res://" + tuning
	made.position = at
	skeleton_of(made).add_child(tonus)
	parent.add_child(made)
	return tonus


func with_shape(parent: Node, body: CollisionObject3D, shape: Shape3D, at: Vector3) -> CollisionObject3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	body.position = at
	parent.add_child(body)
	return body


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func floored() -> Node3D:
	var level := Node3D.new()
	root.add_child(level)
	with_shape(level, StaticBody3D.new(), WorldBoundaryShape3D.new(), Vector3.ZERO)
	return level


## Where the renderer has each bone, kept up to date.
func watch(skeleton: Skeleton3D) -> Array[Vector3]:
	var places: Array[Vector3] = []
	places.resize(skeleton.get_bone_count())
	skeleton.skeleton_updated.connect(
		func() -> void:
			for bone in places.size():
				places[bone] = skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
	)
	return places


func at(tonus: TonusCharacter, bone := "hips") -> Vector3:
	return tonus.get_bone_transform(bone).origin


func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
