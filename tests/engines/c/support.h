// What the C tests share.
#pragma once
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tonus.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n%s\n", __FILE__, __LINE__, #condition, tonusGetLastError()), exit(1)))
#define OK(call) REQUIRE((call) == TONUS_RESULT_OK)
#define SIZED(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

static const TonusTransform identity = TONUS_IDENTITY;

static inline TonusTransform at(float x, float y, float z) {
    TonusTransform place = TONUS_IDENTITY;
    place.position = (TonusVec3){x, y, z};
    return place;
}

static inline float apart(TonusVec3 a, TonusVec3 b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

// A floor, and a rig of the tuning's own bones.
typedef struct Yard {
    TonusTuning tuning;
    TonusScene scene;
    TonusThing floor;
    TonusRig rig;
    uint32_t boneCount;
    TonusTransform rest[64];
} Yard;

static inline Yard make_yard(const char *path, TonusSceneDef *def) {
    Yard yard = {0};
    TonusShape plane;
    TonusRigInfo info = {.size = sizeof info};
    OK(tonusLoadTuning(path, &yard.tuning));
    OK(tonusCreateScene(def ? def : SIZED(TonusSceneDef, .like = yard.tuning), &yard.scene));
    OK(tonusCreateFloor(yard.scene, &plane));
    OK(tonusCreateThing(SIZED(TonusThingDef, .shape = plane, .place = identity, .userData = 77), &yard.floor));
    OK(tonusCreateRig(yard.scene, SIZED(TonusRigDef, .tuning = yard.tuning), &yard.rig));
    OK(tonusRig_GetInfo(yard.rig, &info));
    REQUIRE((yard.boneCount = info.boneCount) <= 64);
    OK(tonusRig_GetRestPose(yard.rig, yard.rest, yard.boneCount));
    return yard;
}

static inline void free_yard(const Yard *yard) {
    OK(tonusDestroyScene(yard->scene));
    OK(tonusDestroyTuning(yard->tuning));
}

static inline TonusCharacter spawn(const Yard *yard, TonusTransform root) {
    TonusCharacter character;
    OK(tonusCreateCharacter(SIZED(TonusCharacterDef, .rig = yard->rig, .root = root, .userData = 5), &character));
    return character;
}

static inline uint32_t bone_of(const Yard *yard, const char *name) {
    uint32_t bone;
    OK(tonusRig_FindBone(yard->rig, name, &bone));
    return bone;
}

static inline TonusVec3 place_of(TonusCharacter character, uint32_t bone) {
    TonusBoneState state = {.size = sizeof state};
    OK(tonusCharacter_GetBone(character, bone, &state));
    return state.place.position;
}

// Returns one bit for each kind of event, and leaves the last of kind `wanted` in `found`.
static inline uint32_t run_for(const Yard *yard, int steps, TonusEventKind wanted, TonusEvent *found) {
    uint32_t kinds = 0, count;
    for (int step = 0; step < steps; step++) {
        OK(tonusScene_Step(yard->scene));
        OK(tonusScene_GetEventCount(yard->scene, &count));
        for (uint32_t index = 0; index < count; index++) {
            TonusEvent event = {.size = sizeof event};
            OK(tonusScene_GetEvent(yard->scene, index, &event));
            kinds |= 1u << event.kind;
            if (found && event.kind == wanted) *found = event;
        }
    }
    return kinds;
}

static inline uint32_t run(const Yard *yard, int steps) { return run_for(yard, steps, 0, NULL); }
