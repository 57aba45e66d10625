extends "support.gd"
## 50 of Tonus's ragdolls, and then 50 of Godot's with the same shapes, masses and limits, dropped in the same way.

const COUNT := 50
const FRAMES := 900
## Metres a second, below which every bone must stay for a ragdoll to be at rest.
const STILL := 0.05

var bodies: Array = JSON.parse_string(FileAccess.get_file_as_string("res://hero.tuning.json")).ragdoll.bodies


func run() -> void:
	var bare: float = (await trial(func(_skeleton: Skeleton3D, _push: Vector3) -> void: pass, false)).ms
	var figures := {}
	for maker: Callable in [of_tonus, of_godot]:
		figures[maker.get_method()] = await trial(maker, true)
		# Reading every bone costs more than either, so the time is from another drop.
		figures[maker.get_method()].ms = (await trial(maker, false)).ms - bare
	print(JSON.stringify(figures))


func of_tonus(skeleton: Skeleton3D, push: Vector3) -> void:
	var tonus := TonusCharacter.new()
	tonus.tuning = "res://hero.tuning.json"
	skeleton.add_child(tonus)
	tonus.go_limp(0.0)
	tonus.add_velocity(push)


func of_godot(skeleton: Skeleton3D, push: Vector3) -> void:
	var simulator := PhysicalBoneSimulator3D.new()
	skeleton.add_child(simulator)
	for body: Dictionary in bodies:
		var bone := PhysicalBone3D.new()
		var holder := shape_of(body.shape)
		bone.name = body.bone
		bone.bone_name = body.bone
		bone.mass = body.mass
		bone.body_offset = holder.transform
		holder.transform = Transform3D()
		bone.add_child(holder)
		if "limit" in body:
			var joint := Basis(quaternion(body.limit.center) * quaternion(body.limit.frame))
			bone.joint_type = PhysicalBone3D.JOINT_TYPE_CONE
			bone.joint_offset = bone.body_offset.inverse() * Transform3D(joint)
			bone["joint_constraints/swing_span"] = body.limit.swing
			bone["joint_constraints/twist_span"] = (body.limit.twist[1] - body.limit.twist[0]) / 2.0
		simulator.add_child(bone)
	# Bodies that overlap at rest would fight, so those within two joints of each other pass through.
	for body: Dictionary in bodies.slice(1):
		for other: Dictionary in bodies:
			if other != body and (other.get("parent") == body.parent or other.bone == parent_of(body.parent)):
				simulator.get_node(body.bone).add_collision_exception_with(simulator.get_node(other.bone))
	simulator.physical_bones_start_simulation()
	for bone: PhysicalBone3D in simulator.get_children():
		bone.linear_velocity = push


func parent_of(bone: String) -> String:
	return bodies.filter(func(body: Dictionary) -> bool: return body.bone == bone)[0].get("parent", "")


## The mannequin's bones have the axes of rest space.
func shape_of(tuned: Dictionary) -> CollisionShape3D:
	var holder := CollisionShape3D.new()
	if "capsule" in tuned:
		var way := vector(tuned.capsule.b) - vector(tuned.capsule.a)
		holder.shape = CapsuleShape3D.new()
		holder.shape.radius = tuned.capsule.radius
		holder.shape.height = way.length() + 2.0 * tuned.capsule.radius
		holder.position = vector(tuned.capsule.a) + way / 2.0
		holder.quaternion = Quaternion(Vector3.UP, way.normalized()) if way.length() > 0 else Quaternion()
	else:
		holder.shape = box(2.0 * vector(tuned.box.half))
		holder.transform = Transform3D(quaternion(tuned.box.rotation), vector(tuned.box.center))
	return holder


func quaternion(it: Array) -> Quaternion:
	return Quaternion(it[0], it[1], it[2], it[3]).normalized()


func trial(make: Callable, measures: bool) -> Dictionary:
	var level := floored()
	var watched := []
	for index in COUNT:
		var model: Node3D = load("res://hero.glb").instantiate()
		model.position = Vector3(index % 10 * 5, 1, floori(index / 10.0) * 5)
		level.add_child(model)
		make.call(skeleton_of(model), Vector3(2, 0, 0).rotated(Vector3.UP, index))
		watched.append({skeleton = skeleton_of(model), poses = [], last = [], rested = 0})
		if measures:
			var it: Dictionary = watched[-1]
			var bones := bodies.map(func(body: Dictionary) -> int: return it.skeleton.find_bone(body.bone))
			it.skeleton.skeleton_updated.connect(func() -> void: it.poses = bones.map(it.skeleton.get_bone_global_pose))
	await frames(2)
	var started := Time.get_ticks_usec()
	var figures := {gap_mm = 0.0}
	for frame in FRAMES if measures else 120:
		await process_frame
		for it: Dictionary in watched if measures else []:
			figures.gap_mm = maxf(figures.gap_mm, 1000.0 * gap(it.poses))
			for body: int in it.last.size():
				if it.poses[body].origin.distance_to(it.last[body].origin) * 60.0 > STILL:
					it.rested = frame + 3
			it.last = it.poses
	figures.ms = (Time.get_ticks_usec() - started) / 1000.0 / 120
	var rests := watched.map(func(it: Dictionary) -> float: return it.rested / 60.0)
	rests.sort()
	figures.median_rest_s = rests[COUNT >> 1]
	figures.never_rest = rests.filter(func(it: float) -> bool: return it > FRAMES / 60.0 - 1.0).size()
	level.free()
	return figures


## The furthest that a joint is from its place on its parent.
func gap(poses: Array) -> float:
	var names := bodies.map(func(body: Dictionary) -> String: return body.bone)
	var most := 0.0
	for body in range(1, poses.size()):
		var parent := names.find(bodies[body].parent)
		most = maxf(
			most,
			poses[body].origin.distance_to(poses[parent] * (vector(bodies[body].rest) - vector(bodies[parent].rest)))
		)
	return most
