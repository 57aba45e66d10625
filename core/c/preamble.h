// Tonus: physics over a game's keyframed animation, as an animator tuned it in the editor.
//
// Make a scene and its things. Make a rig of a tuning and a skeleton, and characters of the rig. In each frame, set
// each character's pose, advance the scene, and get the poses back.
//
// Results   Nearly every call returns a TonusResult. After a failure, tonusGetLastError gives the cause and the
//           remedy. No call crashes on a null pointer, a stale handle, a wrong count or a NaN.
// Handles   They are small values. Zero names nothing, and one that was destroyed never names anything else.
// Structs   One that starts with `size` can grow in a later release. Zero it, and set `size` to its sizeof, whether
//           the call reads it or fills it: `TonusSceneDef def = {.size = sizeof def};`
// Memory    No call keeps a pointer that it was given, apart from callbacks and their `user`. Text is UTF-8.
// Units     Lengths and directions are the game's own, as TonusSceneDef gives them. Mass is in kilograms.
// Threads   Any thread may make any call. Calls on one scene wait for each other, but fail as TONUS_RESULT_BUSY
//           while it steps.
//
// This file is generated from the library's source. It is under the MIT or the Apache 2.0 licence, at your choice.
