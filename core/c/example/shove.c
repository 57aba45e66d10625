// A character is shoved, and steps back to catch itself. Run it as: shove hero.tuning.json
#include <stdio.h>
#include <stdlib.h>
#include <tonus.h>

static void give_up(TonusResult result, const char *message, void *user) {
    (void)user;
    fprintf(stderr, "%s\n", message);
    exit((int)result);
}

int main(int argc, char **argv) {
    TonusTuning tuning;
    TonusScene scene;
    TonusShape plane;
    TonusThing ground;
    TonusRig rig;
    TonusCharacter hero;
    TonusTransform root = TONUS_IDENTITY;
    tonusSetErrorHandler(give_up, NULL);
    tonusLoadTuning(argc > 1 ? argv[1] : "hero.tuning.json", &tuning);
    tonusCreateScene(&(TonusSceneDef){.size = sizeof(TonusSceneDef), .like = tuning}, &scene);
    tonusCreateFloor(scene, &plane);
    tonusCreateThing(&(TonusThingDef){.size = sizeof(TonusThingDef), .shape = plane, .place = root}, &ground);
    // A game lists its own bones here.
    tonusCreateRig(scene, &(TonusRigDef){.size = sizeof(TonusRigDef), .tuning = tuning}, &rig);
    tonusCreateCharacter(&(TonusCharacterDef){.size = sizeof(TonusCharacterDef), .rig = rig, .root = root}, &hero);

    TonusRigInfo info = {.size = sizeof info};
    tonusRig_GetInfo(rig, &info);
    TonusTransform *pose = calloc(info.boneCount, sizeof *pose);
    for (int frame = 0; frame < 180; frame++) {
        tonusRig_GetRestPose(rig, pose, info.boneCount); // A game samples its clips here.
        tonusCharacter_SetPose(hero, root, pose, info.boneCount);
        if (frame == 30) tonusCharacter_Hit(hero, 0, (TonusVec3){0, 1, 0}, (TonusVec3){0, 0, -1}, 1.5f);
        tonusScene_Advance(scene, 1.0f / 60);
        tonusCharacter_MoveRoot(hero, &root);
        tonusCharacter_GetPose(hero, root, pose, info.boneCount); // A game draws this.
    }
    printf("It stepped back %.1f m.\n", -root.position.z);
    free(pose);
    tonusDestroyScene(scene);
    tonusDestroyTuning(tuning);
    return 0;
}
