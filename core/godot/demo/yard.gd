extends Node3D
## Steers the player, and shoots and shoves the others.

const SHOT := 0.7
const SHOVE := 3.8
const REACH := 1.8

@onready var player: Person = $Player
@onready var camera: Camera3D = $Camera
@onready var behind: Vector3 = camera.position - player.position


func _ready() -> void:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color(0.9, 0.45, 0.12)
	player.get_node("Model/Skeleton3D/shell").material_override = paint


func _physics_process(_delta: float) -> void:
	var way := Vector3(_held(KEY_D) - _held(KEY_A), 0, _held(KEY_S) - _held(KEY_W))
	player.wish = (
		way.rotated(Vector3.UP, camera.rotation.y).normalized() * lerpf(Person.WALK, Person.RUN, _held(KEY_SHIFT))
	)


func _process(delta: float) -> void:
	camera.position = camera.position.lerp(player.position + behind, 1.0 - exp(-4.0 * delta))


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton and event.button_index <= MOUSE_BUTTON_RIGHT:
		shoot(event.position, event.button_index == MOUSE_BUTTON_RIGHT)
	elif event is InputEventKey:
		match event.physical_keycode:
			KEY_SPACE:
				shove()
			KEY_G:
				get_tree().call_group("people", "propagate_call", "stand_up")
			KEY_TAB:
				for person: Person in get_tree().get_nodes_in_group("people"):
					person.tonus.show_shapes = not person.tonus.show_shapes
			KEY_R:
				get_tree().reload_current_scene()


## Godot's own ray finds the bone.
func shoot(pixel: Vector2, kills: bool) -> void:
	var way := camera.project_ray_normal(pixel)
	var ray := PhysicsRayQueryParameters3D.create(camera.global_position, camera.global_position + 100.0 * way)
	ray.collision_mask = player.tonus.collision_mask | player.tonus.bone_layer
	ray.exclude = player.tonus.get_rids()
	var found := get_world_3d().direct_space_state.intersect_ray(ray)
	var struck: Object = found.get("collider")
	if struck is TonusCharacter and kills:
		struck.react("death", struck.get_bone_of(found.rid), found.position, way)
	elif struck is TonusCharacter:
		struck.hit(struck.get_bone_of(found.rid), found.position, way, SHOT)
	elif struck is RigidBody3D:
		struck.apply_impulse(30.0 * way, found.position - struck.global_position)


func shove() -> void:
	for person: Person in get_tree().get_nodes_in_group("people"):
		var way := person.position - player.position
		if person != player and way.length() < REACH and way.dot(player.basis.z) > 0.0:
			person.tonus.hit("chest", person.tonus.get_bone_transform("chest").origin, way, SHOVE)
			player.tonus.hit("chest", player.tonus.get_bone_transform("chest").origin, way, 0.2)


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))
