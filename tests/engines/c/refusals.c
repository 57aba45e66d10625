// Null pointers, stale handles, wrong lengths and NaNs, and then 10,000 spawns.
#include "support.h"

#define REFUSED(result, call) (REQUIRE((call) == TONUS_RESULT_##result), REQUIRE(!strncmp(tonusGetLastError(), #call, strcspn(#call, "("))))

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);
#define bytes_in_use __sanitizer_get_current_allocated_bytes
#else
#include <valgrind/memcheck.h>
static size_t bytes_in_use(void) {
    size_t leaked, dubious, reachable, suppressed;
    VALGRIND_DO_QUICK_LEAK_CHECK;
    VALGRIND_COUNT_LEAKS(leaked, dubious, reachable, suppressed);
    return leaked + dubious + reachable + suppressed;
}
#endif

static const TonusVec3 zero = {0, 0, 0}, one = {1, 1, 1}, nans = {0, NAN, 0};

// Every call that takes a character, with good arguments.
static void all_refuse(TonusCharacter it, Yard *yard) {
    TonusName name = tonusName("natural");
    TonusTransform root = identity;
    TonusVec3 points[8];
    size_t size;
    TonusResult results[] = {
        tonusDestroyCharacter(it), tonusCharacter_SetPose(it, root, yard->rest, yard->boneCount),
        tonusCharacter_SetClips(it, NULL, 0), tonusCharacter_GetPose(it, root, yard->rest, yard->boneCount),
        tonusCharacter_GetBone(it, 0, SIZED(TonusBoneState)), tonusCharacter_GetState(it, SIZED(TonusState)),
        tonusCharacter_MoveRoot(it, &root), tonusCharacter_Teleport(it), tonusCharacter_StandOn(it, NULL),
        tonusCharacter_SetEnabled(it, true), tonusCharacter_SetDetail(it, 0), tonusCharacter_SetLayers(it, 1, 1),
        tonusCharacter_Hit(it, 0, zero, one, 1), tonusCharacter_React(it, name, 0, zero, one, 1),
        tonusCharacter_ApplyImpulse(it, 0, zero, one), tonusCharacter_AddVelocity(it, one),
        tonusCharacter_SetProfile(it, name, 0), tonusCharacter_SetProfileWeight(it, name, 1, 0),
        tonusCharacter_Signal(it, name), tonusCharacter_SetParameter(it, name, 1),
        tonusCharacter_SetLayerWeight(it, name, 1), tonusCharacter_Aim(it, 0, one, 1), tonusCharacter_SetWind(it, one),
        tonusCharacter_SetSeed(it, 1), tonusCharacter_GoLimp(it, 0), tonusCharacter_Release(it),
        tonusCharacter_StandUp(it), tonusCharacter_GetUp(it, 1, &root), tonusCharacter_Balance(it, NULL, NULL, NULL),
        tonusCharacter_GetItem(it, 0, SIZED(TonusItem)), tonusCharacter_GetItemPoints(it, 0, points, 8),
        tonusCharacter_Equip(it, name), tonusCharacter_DropItem(it, name), tonusCharacter_Detach(it, 0),
        tonusCharacter_Grip(it, SIZED(TonusGripDef)), tonusCharacter_LetGo(it, 0),
        tonusCharacter_GetClothPoints(it, 0, points, 8), tonusCharacter_GetCompactPose(it, NULL, 0, &size),
        tonusCharacter_EaseToward(it, NULL, 0, 1),
    };
    for (size_t index = 0; index < sizeof results / sizeof *results; index++) REQUIRE(results[index] == TONUS_RESULT_STALE_HANDLE);
}

static void null_pointers(Yard *yard, TonusCharacter hero) {
    TonusTuning tuning;
    TonusScene scene = yard->scene;
    TonusShape shape;
    TonusRig rig;
    REQUIRE(tonusName(NULL).id == 0 && !*tonusName_GetText((TonusName){999}));
    REFUSED(NULL_POINTER, tonusLoadTuning(NULL, &tuning));
    REFUSED(NULL_POINTER, tonusParseTuning(NULL, 9, &tuning));
    REFUSED(NULL_POINTER, tonusTuning_Reload(yard->tuning, NULL));
    REFUSED(NULL_POINTER, tonusTuning_GetName(yard->tuning, 0, 0, NULL));
    REFUSED(NULL_POINTER, tonusCreateScene(NULL, &scene));
    REFUSED(NULL_POINTER, tonusCreateScene(SIZED(TonusSceneDef), NULL));
    REFUSED(NULL_POINTER, tonusCreateFloor(scene, NULL));
    REFUSED(NULL_POINTER, tonusCreateHull(scene, NULL, 8, &shape));
    REFUSED(NULL_POINTER, tonusCreateMesh(scene, &one, 1, NULL, 3, &shape));
    REFUSED(NULL_POINTER, tonusCreateHeightfield(scene, NULL, 4, 2, 1, 1, &shape));
    REFUSED(NULL_POINTER, tonusCreateThing(NULL, NULL));
    REFUSED(NULL_POINTER, tonusCreateRig(scene, SIZED(TonusRigDef, .tuning = yard->tuning, .boneCount = 2), &rig));
    REFUSED(NULL_POINTER, tonusCreateRig(scene, SIZED(TonusRigDef, .tuning = yard->tuning, .bones = &(TonusBone){0}, .boneCount = 1), &rig));
    REFUSED(NULL_POINTER, tonusRig_GetInfo(yard->rig, NULL));
    REFUSED(NULL_POINTER, tonusRig_FindBone(yard->rig, NULL, NULL));
    REFUSED(NULL_POINTER, tonusCreateCharacter(NULL, &hero));
    REFUSED(NULL_POINTER, tonusCharacter_SetPose(hero, identity, NULL, yard->boneCount));
    REFUSED(NULL_POINTER, tonusCharacter_GetPose(hero, identity, NULL, yard->boneCount));
    REFUSED(NULL_POINTER, tonusCharacter_SetClips(hero, NULL, 1));
    REFUSED(NULL_POINTER, tonusCharacter_GetState(hero, NULL));
    REFUSED(NULL_POINTER, tonusCharacter_MoveRoot(hero, NULL));
    REFUSED(NULL_POINTER, tonusCharacter_GetUp(hero, 1, NULL));
    REFUSED(NULL_POINTER, tonusCharacter_Grip(hero, NULL));
    REFUSED(NULL_POINTER, tonusCharacter_EaseToward(hero, NULL, 9, 1));
    REFUSED(NULL_POINTER, tonusScene_CastRay(scene, NULL, NULL));
    REFUSED(NULL_POINTER, tonusScene_GetEventCount(scene, NULL));
    REFUSED(NULL_POINTER, tonusScene_Save(scene, NULL, 0, NULL));
    REFUSED(NULL_POINTER, tonusCreateSnapshot(scene, NULL));
}

static void wrong_lengths(Yard *yard, TonusCharacter hero) {
    TonusScene scene = yard->scene;
    TonusShape shape;
    uint8_t bytes[4] = {0};
    size_t size;
    REFUSED(WRONG_LENGTH, tonusCreateScene(&(TonusSceneDef){0}, &scene));
    REFUSED(WRONG_LENGTH, tonusCharacter_GetState(hero, &(TonusState){.size = 0xcdcdcdcd}));
    REFUSED(WRONG_LENGTH, tonusCharacter_SetPose(hero, identity, &identity, 1));
    REFUSED(WRONG_LENGTH, tonusCharacter_SetPose(hero, identity, &identity, UINT32_MAX));
    REFUSED(WRONG_LENGTH, tonusCharacter_GetPose(hero, identity, &(TonusTransform){0}, 1));
    REFUSED(WRONG_LENGTH, tonusCreateCharacter(SIZED(TonusCharacterDef, .rig = yard->rig, .root = identity, .pose = &identity, .boneCount = 1), &hero));
    REFUSED(WRONG_LENGTH, tonusCharacter_Hit(hero, yard->boneCount, zero, one, 1));
    REFUSED(WRONG_LENGTH, tonusCharacter_GetItem(hero, 0, SIZED(TonusItem)));
    REFUSED(WRONG_LENGTH, tonusRig_GetCloth(yard->rig, 0, SIZED(TonusCloth)));
    REFUSED(WRONG_LENGTH, tonusScene_GetEvent(scene, 1000, SIZED(TonusEvent)));
    REFUSED(WRONG_LENGTH, tonusCreateMesh(scene, &one, 1, (uint32_t[]){0, 0}, 2, &shape));
    REFUSED(WRONG_LENGTH, tonusScene_Save(scene, bytes, sizeof bytes, &size));
    REFUSED(WRONG_LENGTH, tonusScene_Load(scene, bytes, SIZE_MAX));
    REFUSED(INVALID_VALUE, tonusCreateMesh(scene, &one, 1, (uint32_t[]){0, 1, 2}, 3, &shape));
    REFUSED(INVALID_VALUE, tonusCreateHeightfield(scene, (float[]){0, 0, 0}, 3, 0, 1, 1, &shape));
    REFUSED(BAD_DATA, tonusScene_Load(scene, bytes, sizeof bytes));
    REFUSED(BAD_DATA, tonusCharacter_EaseToward(hero, bytes, sizeof bytes, 1));
    REFUSED(BAD_DATA, tonusParseTuning("{", 1, &yard->tuning));
    REFUSED(BAD_DATA, tonusLoadTuning("none.tuning.json", &yard->tuning));
    REFUSED(UNKNOWN_NAME, tonusCharacter_SetProfile(hero, tonusName("natrual"), 0));
    REQUIRE(strstr(tonusGetLastError(), "natural"));
    TonusBone lone = {"lone", -1, TONUS_IDENTITY};
    REFUSED(MISFIT, tonusCreateRig(scene, SIZED(TonusRigDef, .tuning = yard->tuning, .bones = &lone, .boneCount = 1), &yard->rig));
    REFUSED(MISFIT, tonusCreateRig(scene, SIZED(TonusRigDef, .tuning = yard->tuning, .scale = 100), &yard->rig));
    REQUIRE(strstr(tonusGetLastError(), "its scale by 0.01"));
}

static void not_numbers(Yard *yard, TonusCharacter hero) {
    TonusScene scene = yard->scene;
    TonusShape shape;
    TonusThing thing;
    TonusName name = tonusName("natural");
    TonusTransform pose[64];
    for (int number = 0; number < 10; number++) {
        memcpy(pose, yard->rest, sizeof pose);
        ((float *)&pose[3])[number] = number % 2 ? NAN : INFINITY;
        REFUSED(INVALID_VALUE, tonusCharacter_SetPose(hero, identity, pose, yard->boneCount));
        REQUIRE(strstr(tonusGetLastError(), "item 3"));
        REFUSED(INVALID_VALUE, tonusCharacter_SetPose(hero, pose[3], yard->rest, yard->boneCount));
        REFUSED(INVALID_VALUE, tonusThing_Move(yard->floor, pose[3]));
    }
    REFUSED(INVALID_VALUE, tonusCreateCharacter(SIZED(TonusCharacterDef, .rig = yard->rig), &hero));
    REFUSED(INVALID_VALUE, tonusCreateScene(SIZED(TonusSceneDef, .unitsPerMeter = NAN), &scene));
    REFUSED(INVALID_VALUE, tonusCreateScene(SIZED(TonusSceneDef, .stepHz = NAN), &scene));
    REFUSED(INVALID_VALUE, tonusCreateScene(SIZED(TonusSceneDef, .gravity = &nans), &scene));
    REFUSED(INVALID_VALUE, tonusScene_Advance(scene, NAN));
    REFUSED(INVALID_VALUE, tonusScene_Show(scene, NAN));
    REFUSED(INVALID_VALUE, tonusScene_ShiftOrigin(scene, nans));
    REFUSED(INVALID_VALUE, tonusScene_CastRay(scene, SIZED(TonusRay, .direction = nans), SIZED(TonusRayHit)));
    REFUSED(INVALID_VALUE, tonusCreateBox(scene, zero, nans, &shape));
    REFUSED(INVALID_VALUE, tonusCreateCapsule(scene, zero, one, NAN, &shape));
    OK(tonusCreateBox(scene, zero, one, &shape));
    REFUSED(INVALID_VALUE, tonusCreateThing(SIZED(TonusThingDef, .shape = shape, .place = identity, .mass = NAN), &thing));
    REFUSED(INVALID_VALUE, tonusThing_Place(yard->floor, identity, nans, zero));
    REFUSED(INVALID_VALUE, tonusThing_SetMaterial(yard->floor, NAN, 0));
    REFUSED(INVALID_VALUE, tonusCharacter_Attach(hero, 0, shape, NAN));
    REFUSED(INVALID_VALUE, tonusCharacter_Hit(hero, 0, zero, one, NAN));
    REFUSED(INVALID_VALUE, tonusCharacter_React(hero, tonusName("flinch"), 0, nans, one, 1));
    REFUSED(INVALID_VALUE, tonusCharacter_ApplyImpulse(hero, 0, zero, nans));
    REFUSED(INVALID_VALUE, tonusCharacter_AddVelocity(hero, nans));
    REFUSED(INVALID_VALUE, tonusCharacter_SetProfile(hero, name, NAN));
    REFUSED(INVALID_VALUE, tonusCharacter_SetParameter(hero, name, NAN));
    REFUSED(INVALID_VALUE, tonusCharacter_SetClips(hero, &(TonusPlaying){name, NAN}, 1));
    REFUSED(INVALID_VALUE, tonusCharacter_Aim(hero, 0, nans, 1));
    REFUSED(INVALID_VALUE, tonusCharacter_Aim(hero, 2, one, 1));
    REFUSED(INVALID_VALUE, tonusCharacter_SetDetail(hero, 3));
    REFUSED(INVALID_VALUE, tonusCharacter_SetWind(hero, nans));
    REFUSED(INVALID_VALUE, tonusCharacter_GoLimp(hero, NAN));
    REFUSED(INVALID_VALUE, tonusCharacter_Balance(hero, &nans, NULL, NULL));
    REFUSED(INVALID_VALUE, tonusCharacter_Grip(hero, SIZED(TonusGripDef, .breaksAt = NAN)));
}

static void call_back_in(TonusTask task, void *context, uint32_t count, void *scene) {
    (void)task, (void)context, (void)count;
    REFUSED(BUSY, tonusScene_Step(*(TonusScene *)scene));
    REFUSED(BUSY, tonusScene_Show(*(TonusScene *)scene, 1));
    ((TonusScene *)scene)[1].id++;
}

static void stale_handles(Yard *yard, TonusCharacter hero, const char *path) {
    TonusScene scenes[2] = {0};
    Yard other = make_yard(path, SIZED(TonusSceneDef, .runJobs = call_back_in, .jobsUser = scenes));
    TonusCharacter gone = spawn(&other, identity), kept = spawn(&other, at(2, 0, 0));
    TonusSnapshot snapshot;
    TonusShape shape;
    scenes[0] = other.scene;
    run(&other, 1);
    REQUIRE(scenes[1].id == 1);
    OK(tonusCreateSnapshot(other.scene, &snapshot));
    OK(tonusCreateBox(other.scene, zero, one, &shape));
    REFUSED(STALE_HANDLE, tonusScene_Restore(yard->scene, snapshot));
    REFUSED(STALE_HANDLE, tonusCharacter_Attach(hero, 0, shape, 1));
    REFUSED(STALE_HANDLE, tonusCharacter_Grip(hero, SIZED(TonusGripDef, .target.character = kept)));
    REFUSED(STALE_HANDLE, tonusCharacter_Signal(hero, (TonusName){0}));
    OK(tonusDestroyCharacter(gone));
    spawn(&other, identity);
    all_refuse(gone, yard);
    OK(tonusDestroyThing(other.floor));
    REFUSED(STALE_HANDLE, tonusThing_Move(other.floor, identity));
    OK(tonusDestroyShape(shape));
    REFUSED(STALE_HANDLE, tonusCreateThing(SIZED(TonusThingDef, .shape = shape, .place = identity), &other.floor));
    OK(tonusDestroyRig(other.rig));
    REFUSED(STALE_HANDLE, tonusRig_Retune(other.rig, other.tuning));
    free_yard(&other);
    all_refuse(kept, yard);
    all_refuse((TonusCharacter){0}, yard);
    REFUSED(STALE_HANDLE, tonusDestroyScene(other.scene));
    REFUSED(STALE_HANDLE, tonusRig_Retune(yard->rig, other.tuning));
    OK(tonusDestroySnapshot(snapshot));
    REFUSED(STALE_HANDLE, tonusDestroySnapshot(snapshot));
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    Yard yard = make_yard(argv[1], NULL), twin = make_yard(argv[1], NULL);
    TonusCharacter hero = spawn(&yard, identity), untouched = spawn(&twin, identity);
    null_pointers(&yard, hero);
    wrong_lengths(&yard, hero);
    not_numbers(&yard, hero);
    stale_handles(&yard, hero, argv[1]);
    run(&yard, 10), run(&twin, 10);
    for (uint32_t bone = 0; bone < yard.boneCount; bone++) REQUIRE(apart(place_of(hero, bone), place_of(untouched, bone)) == 0);
    OK(tonusDestroyCharacter(hero));

    size_t used = 0;
    for (int number = 0; number < 10000; number++) {
        TonusCharacter character = spawn(&yard, identity);
        if (number % 100 == 0) run(&yard, 1);
        OK(tonusDestroyCharacter(character));
        if (number == 100) used = bytes_in_use();
    }
    REQUIRE(used > 0 && bytes_in_use() <= used);
    free_yard(&yard), free_yard(&twin);
    return 0;
}
