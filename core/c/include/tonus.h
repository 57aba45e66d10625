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

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The initialiser of a TonusTransform that changes nothing.
#define TONUS_IDENTITY {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}

// How a call ended.
typedef enum {
    TONUS_RESULT_OK,
    // A pointer that the call needs is null.
    TONUS_RESULT_NULL_POINTER,
    // A handle or a name is zero, has been destroyed, or belongs to another scene.
    TONUS_RESULT_STALE_HANDLE,
    // A count, an index or a struct's `size` does not fit.
    TONUS_RESULT_WRONG_LENGTH,
    // A number is not finite or is out of range, or the call makes no sense for its subject.
    TONUS_RESULT_INVALID_VALUE,
    // The tuning has nothing of that name. The message lists what it has.
    TONUS_RESULT_UNKNOWN_NAME,
    // A file or some bytes are missing, damaged or from a later release.
    TONUS_RESULT_BAD_DATA,
    // The skeleton is not the one that was tuned.
    TONUS_RESULT_MISFIT,
    // The scene is in the middle of a step.
    TONUS_RESULT_BUSY,
    // A fault in Tonus. Destroy the scene, and report the message.
    TONUS_RESULT_INTERNAL,
} TonusResult;

// What has the whole of a character's body.
typedef enum {
    // Its clips have.
    TONUS_BEHAVIOUR_NONE,
    TONUS_BEHAVIOUR_STAGGER,
    // Stepping back into its clip.
    TONUS_BEHAVIOUR_RETURNING,
    TONUS_BEHAVIOUR_FALLING,
    TONUS_BEHAVIOUR_LYING,
    TONUS_BEHAVIOUR_GETTING_UP,
    // Holding a wound.
    TONUS_BEHAVIOUR_WOUND,
    TONUS_BEHAVIOUR_DYING,
} TonusBehaviour;

// What happened to a character. A later release may add more.
typedef enum {
    // A body touches `other`, on every step that it lasts. It has `point`, `normal`, `impulse` and `began`.
    TONUS_EVENT_KIND_CONTACT,
    // A foot has come down in a stagger.
    TONUS_EVENT_KIND_STEPPED,
    // It has caught itself, and is back in its clip.
    TONUS_EVENT_KIND_RECOVERED,
    TONUS_EVENT_KIND_FELL,
    TONUS_EVENT_KIND_GOT_UP,
    // It has dropped `item`, which the game's own physics moves from here. It has `place`, `velocity` and `spin`.
    TONUS_EVENT_KIND_DROPPED,
    TONUS_EVENT_KIND_LOST_GRIP,
    // Its keyframes put the hips beyond a wall, so it has gone limp.
    TONUS_EVENT_KIND_GAVE_UP,
    // A body was not a number, so it was put back on its keyframes.
    TONUS_EVENT_KIND_RESET,
    // While balancing, it has left its ring.
    TONUS_EVENT_KIND_LEFT_RING,
} TonusEventKind;

// The lists of names that a tuning has.
typedef enum {
    TONUS_NAMES_PROFILES,
    TONUS_NAMES_REACTIONS,
    // What its rules and layers wait for from tonusCharacter_Signal.
    TONUS_NAMES_EVENTS,
    // What its curves and layers follow from tonusCharacter_SetParameter.
    TONUS_NAMES_PARAMETERS,
    // What its rules and keys look for in tonusCharacter_SetClips.
    TONUS_NAMES_CLIPS,
    TONUS_NAMES_LAYERS,
    // What its layers and its aim need in TonusRigDef.
    TONUS_NAMES_LAYER_CLIPS,
    TONUS_NAMES_EQUIPMENT_SETS,
    // The rig's meshes that the animator has hidden for good.
    TONUS_NAMES_HIDDEN_MESHES,
    // The bones of a rig that is made with none, in their order.
    TONUS_NAMES_BONES,
} TonusNames;

// How much work a character gets.
typedef enum {
    // As the animator tuned it.
    TONUS_DETAIL_FULL,
    // Cheaper. Its limbs may pass through each other.
    TONUS_DETAIL_REDUCED,
    // The keyframes, at almost no cost. Nothing meets it.
    TONUS_DETAIL_KEYS_ONLY,
} TonusDetail;

// The character's own.
typedef enum {
    TONUS_HAND_LEFT,
    TONUS_HAND_RIGHT,
} TonusHand;

// Hears of each failure, on the thread of the call that failed.
typedef void (*TonusErrorHandler)(TonusResult result, const char *message, void *user);

// A text that has become a number, by tonusName.
typedef struct {
    uint32_t id;
} TonusName;

// An exported X.tuning.json.
typedef struct {
    uint32_t id;
} TonusTuning;

// A point or a direction.
typedef struct {
    float x;
    float y;
    float z;
} TonusVec3;

// Work that Tonus hands to the game's job system.
typedef void (*TonusTask)(void *context);

// Calls `task(context)` on up to `count` threads, and returns when all those calls have. Each works until nothing is
// left, so the results are the same however many there are.
typedef void (*TonusRunJobs)(TonusTask task, void *context, uint32_t count, void *user);

// How a game measures its world. All zeros is Y up, right-handed and in metres, as glTF and Godot are. Unity sets
// `leftHanded`. Unreal sets `zUp`, `leftHanded` and 100 `unitsPerMeter`.
typedef struct {
    uint32_t size;
    bool zUp;
    bool leftHanded;
    // 0 stands for 1.
    float unitsPerMeter;
    // The scene has the step and the gravity that this was previewed with. With none, those are 60 Hz and 9.81 m/s².
    TonusTuning like;
    // Another rate, from 10 to 1,000, unless it is 0.
    float stepHz;
    // Another gravity, unless it is null.
    const TonusVec3 *gravity;
    // The game's job system. With none, a step stays on the thread that asks for it.
    TonusRunJobs runJobs;
    void *jobsUser;
} TonusSceneDef;

// A level and the characters in it.
typedef struct {
    uint32_t id;
} TonusScene;

// A shape that any number of things share.
typedef struct {
    TonusScene scene;
    uint32_t id;
} TonusShape;

// A rotation.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} TonusQuat;

// Scale, then rotation, then position. A place in the world ignores its scale.
typedef struct {
    TonusVec3 position;
    TonusQuat rotation;
    TonusVec3 scale;
} TonusTransform;

// A thing that characters touch.
typedef struct {
    uint32_t size;
    TonusShape shape;
    TonusTransform place;
    // With 0 it is an obstacle, which is never pushed. With more kilograms it is a loose body, which needs a solid
    // shape. The game's own physics moves that, and characters push it.
    float mass;
    // Comes back in events and rays.
    uint64_t userData;
} TonusThingDef;

// An obstacle or a loose body.
typedef struct {
    TonusScene scene;
    uint32_t id;
} TonusThing;

// What characters did to a loose body.
typedef struct {
    uint32_t size;
    // Kilograms times the game's units a second, through `center`.
    TonusVec3 linear;
    // Kilograms times its square units a second.
    TonusVec3 angular;
    // The middle of the shape, in the world.
    TonusVec3 center;
} TonusImpulse;

// One bone of a game's skeleton.
typedef struct {
    const char *name;
    // Its parent's index, which may come later in the list, or -1.
    int32_t parent;
    // Relative to its parent, in the rest pose that the editor has: the one that the rig's file was saved in.
    TonusTransform rest;
} TonusBone;

// A clip that the tuning's layers or its aim play.
typedef struct {
    TonusName name;
    float seconds;
    // `frameCount` whole poses, at even times from its start to its end.
    const TonusTransform *poses;
    uint32_t frameCount;
} TonusClip;

// A game's skeleton. It may face any way, and its importer may have renamed its bones: they are found by their names,
// or else by where they rest.
typedef struct {
    uint32_t size;
    TonusTuning tuning;
    // Every pose, and every index of a bone, is in the order of these. With none, the rig has the tuning's own bones,
    // which is enough for a server.
    const TonusBone *bones;
    uint32_t boneCount;
    // The scale at which the game shows the skeleton. 0 stands for 1.
    float scale;
    // Those of TONUS_NAMES_LAYER_CLIPS.
    const TonusClip *clips;
    uint32_t clipCount;
} TonusRigDef;

// A skeleton with a tuning, which any number of characters share.
typedef struct {
    TonusScene scene;
    uint32_t id;
} TonusRig;

// What a rig has.
typedef struct {
    uint32_t size;
    uint32_t boneCount;
    uint32_t clothCount;
    // What will not play as it did in the editor, one to a line. Log it. It is valid until the rig changes.
    const char *warnings;
} TonusRigInfo;

// A character as it starts, in its tuning's default profile.
typedef struct {
    uint32_t size;
    TonusRig rig;
    // The skeleton's place in the world: what its bones without a parent are relative to.
    TonusTransform root;
    // One transform for each bone, or none for the rest pose.
    const TonusTransform *pose;
    uint32_t boneCount;
    // Comes back in events and rays.
    uint64_t userData;
} TonusCharacterDef;

// A physical character.
typedef struct {
    TonusScene scene;
    uint32_t id;
} TonusCharacter;

// A clip that makes part of a pose.
typedef struct {
    TonusName name;
    // How far into it the pose is.
    float seconds;
} TonusPlaying;

// Where a bone is shown, and how it moves.
typedef struct {
    uint32_t size;
    // In the world, without scale.
    TonusTransform place;
    // Those of the body that moves it, or zero.
    TonusVec3 velocity;
    TonusVec3 spin;
    // The newtons on that body's grip, or zero.
    float gripForce;
} TonusBoneState;

// How a character is after the last step.
typedef struct {
    uint32_t size;
    TonusBehaviour behaviour;
    // Whether it is limp, or going limp.
    bool limp;
    // Whether it lies limp and still.
    bool asleep;
    // For choosing a clip to get up with.
    bool faceUp;
    // How many items of equipment its tuning has.
    uint32_t itemCount;
    uint64_t userData;
} TonusState;

// One item of a character's equipment.
typedef struct {
    uint32_t size;
    // Unless it `hasModel`, this is also the name of its mesh in the rig.
    TonusName name;
    uint32_t bone;
    float mass;
    // Show its mesh only while this holds.
    bool carried;
    // Whether it is from a file of its own, which goes at `model` in its bone's frame without scale.
    bool hasModel;
    TonusTransform model;
    // Its shape is the convex hull of so many points, grown by `radius`.
    uint32_t pointCount;
    float radius;
} TonusItem;

// A thing, or a character's bone. The other handle is zero.
typedef struct {
    TonusThing thing;
    TonusCharacter character;
    uint32_t bone;
    uint64_t userData;
} TonusTarget;

// A body that holds on to something.
typedef struct {
    uint32_t size;
    uint32_t bone;
    // Where the body holds on, and the point that it is drawn to. Both are in the world, as things stand now.
    TonusVec3 point;
    TonusVec3 to;
    // A thing, or a character and its bone. With neither, it holds a fixed place.
    TonusTarget target;
    // The newtons that break it. With 0, nothing does.
    float breaksAt;
    // Whether the two are also kept from turning against each other.
    bool rigid;
} TonusGripDef;

// One of a rig's `clothCount` cloths.
typedef struct {
    uint32_t size;
    TonusName name;
    // The rig's mesh that it moves, or zero. Draw that through a TonusWrap, in place of the cloth's own triangles.
    TonusName mesh;
    uint32_t pointCount;
    uint32_t indexCount;
    // sRGB, as 0xRRGGBB.
    uint32_t color;
} TonusCloth;

// A modelled mesh that is fastened to a cloth.
typedef struct {
    TonusScene scene;
    uint32_t id;
} TonusWrap;

// Something that happened in a step. All is in the world.
typedef struct {
    uint32_t size;
    TonusEventKind kind;
    // The character, with the bone that touched, stepped, dropped something or lost its grip.
    TonusTarget subject;
    TonusTarget other;
    TonusVec3 point;
    // Toward the body.
    TonusVec3 normal;
    // Kilograms times the game's units a second.
    float impulse;
    // Whether this is the contact's first step.
    bool began;
    uint32_t item;
    // The frame of the item's bone, without scale.
    TonusTransform place;
    TonusVec3 velocity;
    TonusVec3 spin;
} TonusEvent;

// A straight way through a scene.
typedef struct {
    uint32_t size;
    TonusVec3 origin;
    // Its length does not matter.
    TonusVec3 direction;
    float distance;
    // It meets only what is in one of these layers. 0 stands for all.
    uint32_t layers;
    // One that it passes through, such as the shooter.
    TonusCharacter ignored;
    // A solid that goes along it without turning. With none, it is thin.
    TonusShape shape;
} TonusRay;

// Where a ray first meets something.
typedef struct {
    uint32_t size;
    // If not, all else is zero.
    bool found;
    TonusTarget target;
    float distance;
    TonusVec3 point;
    TonusVec3 normal;
} TonusRayHit;

// A scene's state at one instant.
typedef struct {
    uint32_t id;
} TonusSnapshot;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The cause and the remedy of this thread's last failure. It is valid until the next, and empty before the first.
const char *tonusGetLastError(void);

// Has every failure reported to `handler`, so that a game can log them in one place. Null ends that.
void tonusSetErrorHandler(TonusErrorHandler handler, void *user);

// The library's release, such as "0.1.0".
const char *tonusGetVersion(void);

// The number for a profile, reaction, event, parameter, clip, layer, item or set, as the editor spells it. The same
// text always gives the same, in every tuning. Names are never freed. On an error it gives zero.
TonusName tonusName(const char *text);

// A name's text, which is valid for ever. It is empty if there is no such name.
const char *tonusName_GetText(TonusName name);

// Reads a tuning from a file, whose `path` is UTF-8.
TonusResult tonusLoadTuning(const char *path, TonusTuning *tuning);

// Reads a tuning from `size` bytes of its file.
TonusResult tonusParseTuning(const char *json, size_t size, TonusTuning *tuning);

// Frees a tuning. Rigs that were made with it go on.
TonusResult tonusDestroyTuning(TonusTuning tuning);

// For live tuning: call it every frame on a tuning from tonusLoadTuning, and tonusRig_Retune when it has `changed`. It
// looks five times a second. A broken file fails once, and the tuning stays as it was.
TonusResult tonusTuning_Reload(TonusTuning tuning, bool *changed);

// One name from a TonusNames `list`. Past the list's end it is zero.
TonusResult tonusTuning_GetName(TonusTuning tuning, uint32_t list, uint32_t index, TonusName *name);

// Makes an empty scene, which has no floor.
TonusResult tonusCreateScene(const TonusSceneDef *def, TonusScene *scene);

// Frees a scene, and all that was made in it.
TonusResult tonusDestroyScene(TonusScene scene);

// Plays a frame of any length, toward the poses and places that were set for its end. It takes the steps that are due,
// and shows an instant at most one step earlier. A frame counts as 0.1 s at most.
TonusResult tonusScene_Advance(TonusScene scene, float seconds);

// For a game with a fixed step of the same length: takes exactly one step, and shows its end.
TonusResult tonusScene_Step(TonusScene scene);

// For such a game's frames: shows the instant that is `share` of the way through the last step, from 0 to 1.
TonusResult tonusScene_Show(TonusScene scene, float share);

// Makes `origin` the world's origin. Nothing feels that. From then on, pass places from the new origin.
TonusResult tonusScene_ShiftOrigin(TonusScene scene, TonusVec3 origin);

// Everything below the level plane through its place.
TonusResult tonusCreateFloor(TonusScene scene, TonusShape *shape);

// A solid box about `center`, with `half` its size along each axis.
TonusResult tonusCreateBox(TonusScene scene, TonusVec3 center, TonusVec3 half, TonusShape *shape);

// A solid: all points within `radius` of the line from `a` to `b`. It is a sphere if they are equal.
TonusResult tonusCreateCapsule(TonusScene scene, TonusVec3 a, TonusVec3 b, float radius, TonusShape *shape);

// A solid: the convex hull of 4 to 256 points.
TonusResult tonusCreateHull(TonusScene scene, const TonusVec3 *points, uint32_t count, TonusShape *shape);

// Triangles, each three `indices` into `vertices`. They are solid from both sides, and have no inside.
TonusResult tonusCreateMesh(TonusScene scene,
                            const TonusVec3 *vertices,
                            uint32_t vertexCount,
                            const uint32_t *indices,
                            uint32_t indexCount,
                            TonusShape *shape);

// Terrain about its place. `heights` are in rows of `columns` along X, and the rows follow each other along the other
// level axis. The grid spans `width` along X, and `depth` along that one.
TonusResult tonusCreateHeightfield(TonusScene scene,
                                   const float *heights,
                                   uint32_t count,
                                   uint32_t columns,
                                   float width,
                                   float depth,
                                   TonusShape *shape);

// Frees a shape. Things that were made with it go on.
TonusResult tonusDestroyShape(TonusShape shape);

// Adds an obstacle or a loose body to its shape's scene.
TonusResult tonusCreateThing(const TonusThingDef *def, TonusThing *thing);

// Takes a thing out of its scene.
TonusResult tonusDestroyThing(TonusThing thing);

// Moves an obstacle there during the coming frame or step. It carries and pushes what it touches.
TonusResult tonusThing_Move(TonusThing thing, TonusTransform place);

// Puts a thing there at once. For a loose body, call it before each frame or step with its centre's `velocity`, and its
// `spin` as an axis times radians a second. An obstacle ignores those.
TonusResult tonusThing_Place(TonusThing thing, TonusTransform place, TonusVec3 velocity, TonusVec3 spin);

// What the last frame or step did to a loose body. Give it to the game's own body.
TonusResult tonusThing_GetImpulse(TonusThing thing, TonusImpulse *impulse);

// `friction` multiplies that of a character's body, and starts at 1. `restitution` is from 0, where it starts, to 1.
TonusResult tonusThing_SetMaterial(TonusThing thing, float friction, float restitution);

// Two things collide if each is in a layer that the other meets. All start in every layer, and meet every one.
TonusResult tonusThing_SetLayers(TonusThing thing, uint32_t isIn, uint32_t meets);

// Binds a skeleton to a tuning. All is copied.
TonusResult tonusCreateRig(TonusScene scene, const TonusRigDef *def, TonusRig *rig);

// Frees a rig. Characters that were made with it go on.
TonusResult tonusDestroyRig(TonusRig rig);

// Its counts, and its warnings.
TonusResult tonusRig_GetInfo(TonusRig rig, TonusRigInfo *info);

// The index of the bone that the editor calls `name`, or else that has that role, such as "chest".
TonusResult tonusRig_FindBone(TonusRig rig, const char *name, uint32_t *bone);

// Fills `pose`, which has one transform for each bone.
TonusResult tonusRig_GetRestPose(TonusRig rig, TonusTransform *pose, uint32_t count);

// Has all of its characters carry on under another tuning, with their poses and velocities.
TonusResult tonusRig_Retune(TonusRig rig, TonusTuning tuning);

// Adds a character to its rig's scene.
TonusResult tonusCreateCharacter(const TonusCharacterDef *def, TonusCharacter *character);

// Takes a character out of its scene.
TonusResult tonusDestroyCharacter(TonusCharacter character);

// The keyframes at the end of the coming frame or step: the skeleton's place, and each bone relative to its parent.
// They hold until they are set again.
TonusResult tonusCharacter_SetPose(TonusCharacter character,
                                   TonusTransform root,
                                   const TonusTransform *pose,
                                   uint32_t count);

// The clips that make that pose, the heaviest first, for the tuning's rules and keys. They hold until set again.
TonusResult tonusCharacter_SetClips(TonusCharacter character, const TonusPlaying *clips, uint32_t count);

// Fills `pose` with what to show, each bone relative to its parent. `root` is where the game draws the skeleton.
TonusResult tonusCharacter_GetPose(TonusCharacter character, TonusTransform root, TonusTransform *pose, uint32_t count);

// Where one bone is shown in the world.
TonusResult tonusCharacter_GetBone(TonusCharacter character, uint32_t bone, TonusBoneState *state);

// What it is doing.
TonusResult tonusCharacter_GetState(TonusCharacter character, TonusState *state);

// Root motion. If staggers and falls have carried it since the last call, this moves `root`, which was the last that
// was set. Call it after each frame or step, and put the character there. One whose game never does walks back.
TonusResult tonusCharacter_MoveRoot(TonusCharacter character, TonusTransform *root);

// Says that its root jumps in the coming frame or step. The bodies jump with it, and gain no velocity.
TonusResult tonusCharacter_Teleport(TonusCharacter character);

// Where the moving platform under it is at the end of the coming frame or step, so that it feels none of that motion.
// Null takes it off. Take it off for a frame between two platforms.
TonusResult tonusCharacter_StandOn(TonusCharacter character, const TonusTransform *platform);

// One that is disabled takes no steps, and nothing meets it. It comes back wherever its root then is.
TonusResult tonusCharacter_SetEnabled(TonusCharacter character, bool enabled);

// `detail` is a TonusDetail. A change fades in, so it does not show.
TonusResult tonusCharacter_SetDetail(TonusCharacter character, uint32_t detail);

// As tonusThing_SetLayers.
TonusResult tonusCharacter_SetLayers(TonusCharacter character, uint32_t isIn, uint32_t meets);

// Hits the body that moves `bone`, and lets the tuning's table choose the reaction. `strength` is the speed that the
// character gains, in m/s whatever the game's unit, as the editor shows it.
TonusResult tonusCharacter_Hit(TonusCharacter character,
                               uint32_t bone,
                               TonusVec3 point,
                               TonusVec3 direction,
                               float strength);

// Fires one of the tuning's reactions. `scale` multiplies its impulse, and is 1 as tuned.
TonusResult tonusCharacter_React(TonusCharacter character,
                                 TonusName reaction,
                                 uint32_t bone,
                                 TonusVec3 point,
                                 TonusVec3 direction,
                                 float scale);

// Pushes one body, by kilograms times the game's units a second. Unlike a hit, it weakens nothing.
TonusResult tonusCharacter_ApplyImpulse(TonusCharacter character, uint32_t bone, TonusVec3 point, TonusVec3 impulse);

// Adds a velocity to every body.
TonusResult tonusCharacter_AddVelocity(TonusCharacter character, TonusVec3 velocity);

// Fades a profile in, and the others of its priority out.
TonusResult tonusCharacter_SetProfile(TonusCharacter character, TonusName profile, float seconds);

// Fades one profile to a `weight` from 0 to 1, and leaves the others as they are.
TonusResult tonusCharacter_SetProfileWeight(TonusCharacter character, TonusName profile, float weight, float seconds);

// Tells the tuning's rules and layers that a game event happened. One that nothing waits for is ignored.
TonusResult tonusCharacter_Signal(TonusCharacter character, TonusName name);

// Sets a named number for the tuning's curves and layers to follow, until it is set again.
TonusResult tonusCharacter_SetParameter(TonusCharacter character, TonusName parameter, float value);

// Sets a layer's weight, from -1 to 2, in place of the tuning's.
TonusResult tonusCharacter_SetLayerWeight(TonusCharacter character, TonusName layer, float weight);

// Points a TonusHand at a place in the world, until it is told another. A `weight` from 1 to 0 lowers the arm.
TonusResult tonusCharacter_Aim(TonusCharacter character, uint32_t hand, TonusVec3 target, float weight);

// Sets the air's velocity around it and its cloth, until it is set again.
TonusResult tonusCharacter_SetWind(TonusCharacter character, TonusVec3 velocity);

// Characters with different seeds stagger, fall and die differently. Each starts with its own.
TonusResult tonusCharacter_SetSeed(TonusCharacter character, uint32_t seed);

// Hands over to a free ragdoll. The muscles fade over `seconds`, and 0.2 shows no seam.
TonusResult tonusCharacter_GoLimp(TonusCharacter character, float seconds);

// Lets it fall, still acting its clip.
TonusResult tonusCharacter_Release(TonusCharacter character);

// Tells a character that is down or limp to get up in one of the tuning's ways, once it lies still.
TonusResult tonusCharacter_StandUp(TonusCharacter character);

// Gets up with a clip of the game's own, into which the body is drawn over `seconds`. Set that clip's first pose
// first. It fills `root` with the place at which to play it.
TonusResult tonusCharacter_GetUp(TonusCharacter character, float seconds, TonusTransform *root);

// Has a biped stand by itself, with no clip, and says where it is to walk, face and look. Each may be null.
// tonusCharacter_GetUp hands it back to its clips.
TonusResult tonusCharacter_Balance(TonusCharacter character,
                                   const TonusVec3 *goal,
                                   const TonusVec3 *facing,
                                   const TonusVec3 *gaze);

// One of the `itemCount` items that its tuning has, whether or not it is carried.
TonusResult tonusCharacter_GetItem(TonusCharacter character, uint32_t index, TonusItem *item);

// The points of an item's shape in its bone's frame without scale, for the loose body that it becomes when dropped.
TonusResult tonusCharacter_GetItemPoints(TonusCharacter character, uint32_t index, TonusVec3 *points, uint32_t count);

// Makes it carry one of the tuning's sets, and nothing else of its equipment.
TonusResult tonusCharacter_Equip(TonusCharacter character, TonusName set);

// Lets an item fall. A TONUS_EVENT_KIND_DROPPED follows.
TonusResult tonusCharacter_DropItem(TonusCharacter character, TonusName item);

// Puts a prop of the game's own on a bone. Its solid `shape` is in that bone's frame without scale.
TonusResult tonusCharacter_Attach(TonusCharacter character, uint32_t bone, TonusShape shape, float mass);

// Removes every such prop from a bone.
TonusResult tonusCharacter_Detach(TonusCharacter character, uint32_t bone);

// Holds on, until it is told to let go or a TONUS_EVENT_KIND_LOST_GRIP comes.
TonusResult tonusCharacter_Grip(TonusCharacter character, const TonusGripDef *def);

// Ends the grip of the body that moves `bone`, if it has one.
TonusResult tonusCharacter_LetGo(TonusCharacter character, uint32_t bone);

// What a cloth is.
TonusResult tonusRig_GetCloth(TonusRig rig, uint32_t index, TonusCloth *cloth);

// Its triangles, whose both sides are to be drawn, and two texture coordinates for each point.
TonusResult tonusRig_GetClothMesh(TonusRig rig,
                                  uint32_t index,
                                  uint32_t *indices,
                                  uint32_t indexCount,
                                  float *uvs,
                                  uint32_t uvCount);

// Where a cloth's points are shown, in the world. Until its first step they are all at the root.
TonusResult tonusCharacter_GetClothPoints(TonusCharacter character, uint32_t index, TonusVec3 *points, uint32_t count);

// Fastens a mesh to a cloth. Its `vertices` are relative to the root, in the rest pose. Make it again after retuning.
TonusResult tonusCreateWrap(TonusRig rig, uint32_t cloth, const TonusVec3 *vertices, uint32_t count, TonusWrap *wrap);

// Frees a wrap.
TonusResult tonusDestroyWrap(TonusWrap wrap);

// Moves the mesh's `vertices` with the cloth. They come skinned to the pose that is shown, and are in the world.
TonusResult tonusCharacter_DeformMesh(TonusCharacter character, TonusWrap wrap, TonusVec3 *vertices, uint32_t count);

// How many events the last frame or step had.
TonusResult tonusScene_GetEventCount(TonusScene scene, uint32_t *count);

// One of those, in their order.
TonusResult tonusScene_GetEvent(TonusScene scene, uint32_t index, TonusEvent *event);

// The first thing or body on a ray. Characters are where the last step left them.
TonusResult tonusScene_CastRay(TonusScene scene, const TonusRay *ray, TonusRayHit *hit);

// Copies a scene's things, characters and cloth, for rollback. It shares the level's shapes, so it is cheap.
TonusResult tonusCreateSnapshot(TonusScene scene, TonusSnapshot *snapshot);

// Frees a snapshot, which outlives its scene.
TonusResult tonusDestroySnapshot(TonusSnapshot snapshot);

// Puts a scene back as it was. The same calls then give the same bits, and the same handles. Forget those of the things
// and characters that were made since the snapshot.
TonusResult tonusScene_Restore(TonusScene scene, TonusSnapshot snapshot);

// Writes a scene's things and characters as `bytes`, for a saved game, and gives their `size`. With null `bytes`, it
// gives only that.
TonusResult tonusScene_Save(TonusScene scene, uint8_t *bytes, size_t capacity, size_t *size);

// Replaces a scene's things and characters with saved ones. Make their rigs in it first. Each keeps its handle's `id`,
// and cloth is draped afresh. A checksum finds damage but not forgery, so load nothing from a machine that you do not
// trust.
TonusResult tonusScene_Load(TonusScene scene, const uint8_t *bytes, size_t size);

// Where its bodies are, in about 150 `bytes` for a biped, to send to another machine several times a second. With null
// `bytes`, it gives only their `size`.
TonusResult tonusCharacter_GetCompactPose(TonusCharacter character, uint8_t *bytes, size_t capacity, size_t *size);

// Makes up the difference to another machine's compact pose over `seconds`, while it goes on moving. Both machines
// still make the same calls. Any bytes are safe.
TonusResult tonusCharacter_EaseToward(TonusCharacter character, const uint8_t *bytes, size_t size, float seconds);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
