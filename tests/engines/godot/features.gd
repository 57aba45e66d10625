extends "support.gd"
## Each of the add-on's promises.

var level: Node3D


func run() -> void:
	for test: Dictionary in get_script().get_script_method_list():
		if test.name.begins_with("it_"):
			print(test.name)
			level = floored()
			await call(test.name)
			level.free()
			await process_frame


func corpse(over: Vector3) -> TonusCharacter:
	var tonus := spawn(level, over)
	tonus.go_limp(0.0)
	return tonus


func it_lands_on_each_kind_of_level() -> void:
	var csg := CSGBox3D.new()
	csg.size = Vector3(8, 2, 8)
	csg.use_collision = true
	level.add_child(csg)

	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [box(Vector3(2, 1, 2)), Transform3D(Basis(), Vector3.DOWN * 0.5)])
	for cell in 36:
		grid.set_cell_item(Vector3i(cell % 6 + 7, 0, floori(cell / 6.0) - 3), 0)
	level.add_child(grid)

	var hill := HeightMapShape3D.new()
	hill.map_width = 5
	hill.map_depth = 3
	hill.map_data = [0, 0, 0, 0, 0, 0, 0, 0.25, 0.25, 0.25, 0, 0, 0.25, 0.25, 0.25]
	with_shape(level, StaticBody3D.new(), hill, Vector3(36, 0, -2)).scale = Vector3.ONE * 4

	var drum := CylinderShape3D.new()
	drum.radius = 4
	var plinth := with_shape(level, StaticBody3D.new(), drum, Vector3(60, 0, 0))
	var dense := PlaneMesh.new()
	dense.size = Vector2(8, 8)
	dense.subdivide_width = 40
	dense.subdivide_depth = 40
	with_shape(level, StaticBody3D.new(), dense.create_trimesh_shape(), Vector3(80, 0.5, 0))
	with_shape(level, AnimatableBody3D.new(), box(Vector3(6, 0.2, 6)), Vector3(80, 0.9, 0))
	with_shape(level, StaticBody3D.new(), box(Vector3(8, 2, 8)), Vector3(100, 0, 0)).collision_layer = 4
	var trapdoor := with_shape(level, StaticBody3D.new(), box(Vector3(8, 2, 8)), Vector3(120, 0, 0))

	var all: Array[TonusCharacter] = []
	var touched: Array[Node] = []
	for x: int in [0, 20, 40, 60, 80, 120]:
		all.append(corpse(Vector3(x, 1.2, 0)))
		all[-1].touched.connect(func(_bone: int, other: Node, ..._rest: Array) -> void: touched.append(other))
	var through := corpse(Vector3(100, 1.2, 0))
	await seconds(3)
	for tonus in all:
		require(at(tonus).y > 1.0 and at(tonus).y < 1.35, at(tonus))
	require(at(through).y < 0.35 and csg in touched and grid in touched and trapdoor in touched, touched)

	trapdoor.get_child(0).disabled = true
	grid.clear()
	csg.size.y = 0.01
	plinth.free()
	await seconds(3)
	require([0, 1, 3, 5].all(func(it: int) -> bool: return at(all[it]).y < 0.35), all.map(at))


func it_rides_a_lift() -> void:
	var lift := with_shape(level, AnimatableBody3D.new(), box(Vector3(5, 0.2, 5)), Vector3(0, 0.1, 0))
	var tonus := corpse(Vector3(0, 0.3, 0))
	await seconds(2)
	await (
		create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(lift, "position:y", 2.1, 2).finished
	)
	await seconds(1)
	require(at(tonus).y > 2.2 and at(tonus).y < 2.55, at(tonus))


func it_pushes_rigid_bodies_and_is_pushed() -> void:
	var crate: RigidBody3D = with_shape(level, RigidBody3D.new(), box(Vector3.ONE * 0.5), Vector3(0.1, 0.25, 1))
	crate.mass = 3
	var walker := spawn(level, Vector3.ZERO)
	player_of(walker).play("walk")
	create_tween().tween_property(model_of(walker), "position:z", 1.4, 1.1)
	var lying := corpse(Vector3(10, 0, 0))
	await seconds(3)
	require(crate.position.z > 1.3 and crate.position.length() < 6, crate.position)

	var start := at(lying)
	var ball: RigidBody3D = with_shape(
		level, RigidBody3D.new(), SphereShape3D.new(), Vector3(start.x - 4, 0.5, start.z)
	)
	ball.mass = 150
	ball.linear_velocity = Vector3(8, 0, 0)
	await seconds(0.3)
	var speed := ball.linear_velocity.x
	await seconds(0.6)
	require(
		at(lying).x > start.x + 0.3 and ball.linear_velocity.x < speed - 0.8,
		[at(lying), start, speed, ball.linear_velocity]
	)


func it_meets_other_characters_unless_told_not_to() -> void:
	var heights := []
	for meets: bool in [true, false]:
		var under := corpse(Vector3(20 * heights.size(), 0, 0))
		await seconds(2.5)
		var over := corpse(at(under) + Vector3.UP * 0.5)
		var met := []
		over.meets_characters = meets
		over.touched.connect(func(_bone: int, other: Node, ..._rest: Array) -> void: met.append(other))
		await seconds(2)
		heights.append(at(over).y)
		require((under in met) == meets, met)


func ray_down(over: Vector3) -> Dictionary:
	return level.get_world_3d().direct_space_state.intersect_ray(
		PhysicsRayQueryParameters3D.create(over + Vector3.UP * 3, over + Vector3.DOWN)
	)


func it_is_found_by_rays_and_moves_its_body() -> void:
	var body: CharacterBody3D = with_shape(level, CharacterBody3D.new(), box(Vector3(0.6, 3.6, 0.6)), Vector3.ZERO)
	body.collision_layer = 1
	var tonus := spawn(body, Vector3.ZERO)
	var heard := []
	for name: String in ["fell", "got_up", "displaced", "stepped", "recovered"]:
		tonus.connect(name, func(..._all: Array) -> void: heard.append(name))
	player_of(tonus).play("idle")
	await seconds(0.5)
	body.collision_layer = 2
	body.get_child(0).disabled = true
	await seconds(0.1)
	var found := ray_down(at(tonus, "head"))
	require(found.collider == tonus and tonus.get_bone_of(found.rid) == tonus.get_skeleton().find_bone("head"), found)
	require(at(tonus).distance_to(Vector3.UP * 0.95) < 0.1 and found.rid in tonus.get_rids(), at(tonus))

	var places := watch(tonus.get_skeleton())
	tonus.hit(tonus.get_bone_of(found.rid), found.position, Vector3.FORWARD, 4.5)
	await process_frame
	var furthest := 0.0
	var last := Vector3.INF
	for _frame in 60 * 30:
		if "got_up" in heard:
			break
		await process_frame
		var hips := places[tonus.get_skeleton().find_bone("hips")]
		furthest = maxf(furthest, hips.distance_to(last) if last.is_finite() else 0.0)
		last = hips
	require(
		furthest < 0.12 and "fell" in heard and "got_up" in heard and "displaced" in heard, [furthest, heard.size()]
	)
	require(
		body.position.z < -1 and body.position.distance_to(at(tonus) + Vector3.DOWN * 0.95) < 0.3,
		[body.position, at(tonus)]
	)
	await seconds(0.5)
	require(ray_down(at(tonus, "head")).collider == tonus, "the ray misses it where it has got up")


func it_gets_up_with_the_games_clip() -> void:
	var tonus := corpse(Vector3.ZERO)
	tonus.add_velocity(Vector3(3, 0, 0))
	await seconds(3)
	var lying := at(tonus)
	player_of(tonus).play("get_up_back" if tonus.is_face_up() else "get_up_front", 0.0)
	tonus.get_up()
	await seconds(0.1)
	require(at(tonus).distance_to(lying) < 0.2, [at(tonus), lying])
	await seconds(4)
	require(not tonus.is_limp() and at(tonus).y > 0.8 and model_of(tonus).position.x > 0.5, at(tonus))


func it_survives_pausing_pooling_and_a_change_of_scene() -> void:
	var tonus := corpse(Vector3.UP * 5)
	var other := spawn(level, Vector3(5, 0, 0))
	await seconds(0.3)
	paused = true
	await frames(2)
	var held := at(tonus)
	await seconds(5)
	paused = false
	require(at(tonus) == held, "it moved while paused")
	await frames(2)
	require(at(tonus).y < held.y and at(tonus).y > held.y - 0.3, [held, at(tonus)])

	var model := model_of(tonus)
	await seconds(3)
	model.process_mode = Node.PROCESS_MODE_DISABLED
	await seconds(0.2)
	require(ray_down(at(tonus)).collider != tonus, "a disabled character is found")
	other.go_limp()
	await seconds(2)
	require(at(other).y < 0.4, "it holds the others up")
	model.position = Vector3(30, 0, 0)
	model.process_mode = Node.PROCESS_MODE_INHERIT
	tonus.restart()
	await seconds(0.2)
	require(not tonus.is_limp() and at(tonus).distance_to(Vector3(30, 0.95, 0)) < 0.1, at(tonus))

	tonus.go_limp()
	level.remove_child(model)
	level.free()
	await frames(3)
	level = floored()
	level.add_child(model)
	await seconds(0.2)
	require(tonus.is_running() and not tonus.is_limp(), "it does not start afresh")
	model.position.x = -40
	await seconds(0.1)
	require(at(tonus, "head").distance_to(Vector3(-40, 1.6, 0)) < 0.15, at(tonus, "head"))


func it_finds_the_bones_that_retargeting_has_renamed() -> void:
	var tonus := spawn(level, Vector3.ZERO, "retargeted.glb", "foreign.tuning.json")
	var skeleton := tonus.get_skeleton()
	var places := watch(skeleton)
	require(
		skeleton.find_bone("LeftLowerArm") >= 0 and skeleton.find_bone("rig_leftLowerArm_joint") < 0, "not retargeted"
	)
	require(tonus.get_warnings().is_empty(), tonus.get_warnings())
	tonus.go_limp(0.0)
	await seconds(3)
	require(places.all(func(it: Vector3) -> bool: return it.y > -0.03 and it.y < 0.6), places)
	require(at(tonus, "rig:leftHand.joint").distance_to(places[skeleton.find_bone("LeftHand")]) < 1e-3, "another bone")
	require(at(tonus, "leftHand") == at(tonus, "LeftHand"), "the role names another bone")


func it_warns_of_a_tuning_that_does_not_fit() -> void:
	for trial: Array in [
		["none.tuning.json", 1, "does not exist"],
		["hero.tuning.json", 100, "its scale by 0.01"],
		["hero.tuning.json", 1.25, "its scale by 0.8"],
		["project.godot", 1, "line 1"]
	]:
		var tonus := spawn(level, Vector3.ZERO, "hero.glb", trial[0])
		model_of(tonus).scale = Vector3.ONE * trial[1]
		require(trial[2] in "".join(tonus.get_warnings()), tonus.get_warnings())
		model_of(tonus).free()
	var early := spawn(level, Vector3(5, 0, 0))
	require(not early.is_running() and at(early).distance_to(Vector3(5, 0.95, 0)) < 0.1, at(early))
	var stray := TonusCharacter.new()
	require("Skeleton3D" in stray.get_warnings()[0], stray.get_warnings())
	stray.free()


## In ruled.tuning.json, the clip "walk" makes it limp.
func it_hears_the_clips_of_a_player_and_a_tree() -> void:
	var graph := AnimationNodeBlendTree.new()
	var line := AnimationNodeBlendSpace1D.new()
	var machine := AnimationNodeStateMachine.new()
	var clips := ["idle", "idle", "walk"].map(
		func(name: String) -> AnimationNode:
			var node := AnimationNodeAnimation.new()
			node.animation = name
			return node
	)
	line.add_blend_point(clips[1], 0)
	line.add_blend_point(clips[2], 1)
	machine.add_node("moving", line)
	graph.add_node("still", clips[0])
	graph.add_node("machine", machine)
	graph.add_node("mix", AnimationNodeBlend2.new())
	graph.connect_node("mix", 0, "still")
	graph.connect_node("mix", 1, "machine")
	graph.connect_node("output", 0, "mix")

	var all: Array[TonusCharacter] = []
	for amounts: Array in [[0, 1], [1, 0], [0.5, 0.5]]:
		var tonus := spawn(level, Vector3(5 * all.size(), 0, 0), "hero.glb", "ruled.tuning.json")
		var tree := AnimationTree.new()
		tree.tree_root = graph
		tree.anim_player = "../AnimationPlayer"
		model_of(tonus).add_child(tree)
		tree["parameters/mix/blend_amount"] = amounts[0]
		tree["parameters/machine/moving/blend_position"] = amounts[1]
		tree["parameters/machine/playback"].start("moving")
		all.append(tonus)
	for clip: String in ["idle", "walk"]:
		all.append(spawn(level, Vector3(5 * all.size(), 0, 0), "hero.glb", "ruled.tuning.json"))
		player_of(all[-1]).play(clip)
	await seconds(3)
	require(
		all.map(func(it: TonusCharacter) -> bool: return at(it).y < 0.6) == [false, false, true, false, true],
		all.map(at)
	)


func it_follows_an_earlier_modifier() -> void:
	var tonus := spawn(level, Vector3.ZERO)
	var look := LookAtModifier3D.new()
	var target := Node3D.new()
	target.position = Vector3(5, 1.6, 5)
	level.add_child(target)
	tonus.get_skeleton().add_child(look)
	tonus.get_skeleton().move_child(look, 0)
	look.bone_name = "head"
	look.target_node = look.get_path_to(target)
	await seconds(1)
	require(tonus.get_bone_transform("head").basis.z.x > 0.6, tonus.get_bone_transform("head"))


func it_is_tuned_live() -> void:
	DirAccess.copy_absolute("res://hero.tuning.json", "res://live.tuning.json")
	var tonus := spawn(level, Vector3.ZERO, "hero.glb", "live.tuning.json")
	player_of(tonus).play("walk")
	await seconds(0.5)
	require(at(tonus).y > 0.8, at(tonus))
	DirAccess.rename_absolute("res://ruled_copy.tuning.json", "res://live.tuning.json")
	OS.delay_msec(300)
	await seconds(2)
	require(at(tonus).y < 0.6, at(tonus))
	DirAccess.rename_absolute("res://live.tuning.json", "res://ruled_copy.tuning.json")


func it_wears_cloth_plays_layers_and_draws_its_shapes() -> void:
	var caped := spawn(level, Vector3.ZERO, "hero.glb", "caped.tuning.json")
	var armed := spawn(level, Vector3(5, 0, 0), "hero.glb", "gunslinger.tuning.json")
	caped.show_shapes = true
	caped.set_wind(Vector3(0, 0, -12))
	armed.aim("right", Vector3(5, 8, 3))
	await seconds(2)
	require(caped.get_node("cape").get_aabb().position.z < -0.7, caped.get_node("cape").get_aabb())
	require(absf(caped.get_node("Shapes").get_aabb().size.y - 1.8) < 0.1, caped.get_node("Shapes").get_aabb())
	require(
		armed.get_warnings().is_empty() and at(armed, "rightHand").y > 1.7,
		[armed.get_warnings(), at(armed, "rightHand")]
	)


func it_drops_equipment_and_grips() -> void:
	var tonus := spawn(level, Vector3.ZERO, "armed.glb", "armed.tuning.json")
	var dropped := []
	tonus.dropped.connect(func(item: String, ..._rest: Array) -> void: dropped.append(item))
	var sword: Node3D = model_of(tonus).find_child("Blade")
	await seconds(0.2)
	require(tonus.get_warnings().is_empty() and sword.is_visible_in_tree(), tonus.get_warnings())
	tonus.drop_item("Blade")
	var bar := with_shape(level, AnimatableBody3D.new(), box(Vector3.ONE * 0.1), Vector3(0.5, 2.5, 0))
	await seconds(0.2)
	require(dropped == ["Blade"] and not sword.is_visible_in_tree(), dropped)
	tonus.grip("leftHand", Vector3(0.5, 2.2, 0), bar)
	tonus.go_limp()
	await (
		create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(bar, "position:y", 4.5, 2).finished
	)
	await seconds(1)
	require(absf(at(tonus, "leftHand").y - 4.2) < 0.1, at(tonus, "leftHand"))
