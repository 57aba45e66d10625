// network TUNING send | network TUNING follow: one death on two machines. The second's ragdoll is put 20 cm off, and
// hears a compact pose ten times a second. It prints how far off it was and is from 0.5 s later, the most that a
// bone was corrected in one step, and the most that the hips' correction changed between two.
#include "support.h"

enum { DISPLACED = 45, STEPS = 150 };

int main(int argc, char **argv) {
    REQUIRE(argc == 3);
    Yard yard = make_yard(argv[1], NULL);
    TonusCharacter hero = spawn(&yard, identity);
    OK(tonusCharacter_GoLimp(hero, 0));
    OK(tonusCharacter_AddVelocity(hero, (TonusVec3){1, 0, -2}));
    static TonusVec3 errors[STEPS][64];
    float most = 0, later = 0, pace = 0, jerk = 0;
    for (int step = 0; step < STEPS; step++) {
        struct { TonusVec3 bones[64]; size_t size; uint8_t pose[512]; } sent = {0};
        bool follows = !strcmp(argv[2], "follow");
        if (follows && step == DISPLACED) {
            OK(tonusCharacter_SetPose(hero, at(0.2f, 0, 0), yard.rest, yard.boneCount));
            OK(tonusCharacter_Teleport(hero));
        }
        run(&yard, 1);
        if (!follows) {
            for (uint32_t bone = 0; bone < yard.boneCount; bone++) sent.bones[bone] = place_of(hero, bone);
            OK(tonusCharacter_GetCompactPose(hero, sent.pose, sizeof sent.pose, &sent.size));
            REQUIRE(fwrite(&sent, sizeof sent, 1, stdout) == 1);
            continue;
        }
        REQUIRE(fread(&sent, sizeof sent, 1, stdin) == 1);
        // The worst case: the last pose came just before it was displaced.
        if (step >= DISPLACED && step % 6 == (DISPLACED + 5) % 6) OK(tonusCharacter_EaseToward(hero, sent.pose, sent.size, 0.25f));
        for (uint32_t bone = 0; bone < yard.boneCount; bone++) {
            TonusVec3 own = place_of(hero, bone), theirs = sent.bones[bone];
            TonusVec3 now = errors[step][bone] = (TonusVec3){own.x - theirs.x, own.y - theirs.y, own.z - theirs.z};
            REQUIRE(step >= DISPLACED || apart(own, theirs) == 0);
            most = fmaxf(most, apart(own, theirs));
            if (step >= DISPLACED + 30) later = fmaxf(later, apart(own, theirs));
            if (step <= DISPLACED + 1) continue;
            TonusVec3 last = errors[step - 1][bone], before = errors[step - 2][bone];
            pace = fmaxf(pace, apart(now, last));
            if (bone == 0) jerk = fmaxf(jerk, apart(now, (TonusVec3){2 * last.x - before.x, 2 * last.y - before.y, 2 * last.z - before.z}));
        }
    }
    if (!strcmp(argv[2], "follow")) printf("%f %f %f %f", most, later, pace, jerk);
    free_yard(&yard);
    return 0;
}
