class_name Person
extends CharacterBody3D
## An ordinary character controller. All that it knows of Tonus is to let go while a stagger or a fall has the body.

const WALK := 1.3
const RUN := 3.4

## Where it wants to go, in metres a second.
var wish := Vector3.ZERO

@onready var tonus: TonusCharacter = %Tonus
@onready var clips: AnimationPlayer = $Model/AnimationPlayer


func _ready() -> void:
	for clip: String in ["idle", "walk", "run"]:
		clips.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
	clips.play("idle")
	clips.seek(randf() * clips.current_animation_length)


func _physics_process(delta: float) -> void:
	if tonus.is_limp() or tonus.get_behaviour() not in [&"", &"wound"]:
		velocity = Vector3.ZERO
		clips.play("idle", 0.25)
		return
	var level := Vector3(velocity.x, 0, velocity.z).move_toward(wish, 12.0 * delta)
	velocity = level + Vector3.UP * (0.0 if is_on_floor() else velocity.y - 9.81 * delta)
	move_and_slide()
	if wish != Vector3.ZERO:
		rotation.y = rotate_toward(rotation.y, atan2(wish.x, wish.z), 9.0 * delta)
	clips.play("run" if level.length() > 2.0 else "walk" if level.length() > 0.2 else "idle", 0.25)
