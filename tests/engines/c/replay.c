// Plays the script on its input, which replay.rs writes, and prints each step's pose.
#include "support.h"

static float number(void) {
    float value;
    REQUIRE(scanf("%f", &value) == 1);
    return value;
}

static TonusVec3 vector(void) {
    float x = number(), y = number(), z = number();
    return (TonusVec3){x, y, z};
}

static TonusTransform transform(void) {
    TonusVec3 position = vector(), axis = vector();
    TonusQuat rotation = {axis.x, axis.y, axis.z, number()};
    return (TonusTransform){position, rotation, vector()};
}

int main(int argc, char **argv) {
    TonusTuning tuning;
    TonusScene scene;
    TonusShape shape;
    TonusThing thing;
    TonusRig rig;
    TonusCharacter hero;
    REQUIRE(argc == 2);
    OK(tonusLoadTuning(argv[1], &tuning));
    TonusSceneDef def = {.size = sizeof def, .like = tuning};
    def.zUp = number(), def.leftHanded = number(), def.unitsPerMeter = number();
    OK(tonusCreateScene(&def, &scene));
    OK(tonusCreateFloor(scene, &shape));
    OK(tonusCreateThing(SIZED(TonusThingDef, .shape = shape, .place = identity), &thing));
    OK(tonusCreateBox(scene, identity.position, vector(), &shape));
    OK(tonusCreateThing(SIZED(TonusThingDef, .shape = shape, .place = transform()), &thing));

    uint32_t count = (uint32_t)number();
    static char names[512][128];
    static TonusBone bones[512];
    static TonusTransform pose[512];
    REQUIRE(count <= 512);
    for (uint32_t bone = 0; bone < count; bone++) {
        REQUIRE(scanf("%127s", names[bone]) == 1);
        bones[bone].name = names[bone], bones[bone].parent = (int32_t)number(), bones[bone].rest = transform();
    }
    OK(tonusCreateRig(scene, SIZED(TonusRigDef, .tuning = tuning, .bones = bones, .boneCount = count, .scale = number()), &rig));

    for (int step = 0, steps = (int)number(); step < steps; step++) {
        TonusTransform root = transform();
        for (uint32_t bone = 0; bone < count; bone++) pose[bone] = transform();
        int struck = (int)number();
        if (struck >= 0) {
            TonusVec3 point = vector(), direction = vector();
            OK(tonusCharacter_Hit(hero, (uint32_t)struck, point, direction, number()));
        }
        if (step == 0) {
            OK(tonusCreateCharacter(SIZED(TonusCharacterDef, .rig = rig, .root = root, .pose = pose, .boneCount = count), &hero));
        } else {
            OK(tonusCharacter_SetPose(hero, root, pose, count));
            OK(tonusScene_Advance(scene, 1.0f / 60));
        }
        OK(tonusCharacter_GetPose(hero, root, pose, count));
        for (size_t index = 0; index < count * sizeof *pose / sizeof(float); index++) printf("%.9g ", ((float *)pose)[index]);
    }
    OK(tonusDestroyScene(scene));
    OK(tonusDestroyTuning(tuning));
    return 0;
}
