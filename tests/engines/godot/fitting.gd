extends "support.gd"
## Each model that has a tuning fits it, and lies down.


func run() -> void:
	for tuning in DirAccess.get_files_at("res://"):
		if tuning.ends_with(".fbx.tuning.json") or tuning.ends_with(".glb.tuning.json"):
			var tonus := spawn(floored(), Vector3.ZERO, tuning.trim_suffix(".tuning.json"), tuning)
			require(tonus.get_warnings().is_empty(), [tuning, tonus.get_warnings()])
			model_of(tonus).scale *= 0.25
			require("its scale by 4." in "".join(tonus.get_warnings()), [tuning, tonus.get_warnings()])
			model_of(tonus).scale *= 4.0
			await frames(2)
			var standing := at(tonus, "head").y
			tonus.go_limp()
			await seconds(4)
			require(
				at(tonus, "head").y > 0 and at(tonus, "head").y < 0.7 * standing, [tuning, standing, at(tonus, "head")]
			)
			print("fitted")
			model_of(tonus).get_parent().free()
