// features FOLDER: each part of the API does what it says. The folder has plain, caped, layered and armed tunings.
#include "support.h"
#include <unistd.h>

#define HAS(kinds, kind) ((kinds) >> TONUS_EVENT_KIND_##kind & 1)

static const TonusVec3 zero = {0, 0, 0}, back = {0, 0, -1}, down = {0, -1, 0};

static TonusState state_of(TonusCharacter character) {
    TonusState state = {.size = sizeof state};
    OK(tonusCharacter_GetState(character, &state));
    return state;
}

static TonusRayHit cast(TonusScene scene, const TonusRay *ray) {
    TonusRayHit hit = {.size = sizeof hit};
    OK(tonusScene_CastRay(scene, ray, &hit));
    return hit;
}

static void falls_and_gets_up(void) {
    Yard yard = make_yard("plain.tuning.json", NULL);
    TonusCharacter hero = spawn(&yard, identity);
    TonusTransform root = identity;
    TonusEvent contact = {0};
    uint32_t kinds = 0;
    OK(tonusCharacter_Hit(hero, bone_of(&yard, "chest"), (TonusVec3){0, 1.3f, 0}, back, 4.5f));
    for (int step = 0; step < 900 && !HAS(kinds, GOT_UP); step++) {
        OK(tonusCharacter_SetPose(hero, root, yard.rest, yard.boneCount));
        kinds |= run_for(&yard, 1, TONUS_EVENT_KIND_CONTACT, &contact);
        OK(tonusCharacter_MoveRoot(hero, &root));
        if (step == 20) REQUIRE(state_of(hero).behaviour != TONUS_BEHAVIOUR_NONE);
    }
    REQUIRE(HAS(kinds, FELL) && HAS(kinds, GOT_UP) && root.position.z < -1);
    REQUIRE(apart(place_of(hero, 0), (TonusVec3){root.position.x, 0.95f, root.position.z}) < 0.3f);
    REQUIRE(contact.other.thing.id == yard.floor.id && contact.other.userData == 77 && contact.subject.userData == 5);

    OK(tonusCharacter_GoLimp(hero, 0));
    run(&yard, 400);
    REQUIRE(state_of(hero).limp && state_of(hero).asleep && place_of(hero, 0).y < 0.3f);
    OK(tonusCharacter_GetUp(hero, 0.5f, &root));
    run(&yard, 120);
    REQUIRE(apart(place_of(hero, 0), (TonusVec3){root.position.x, 0.95f, root.position.z}) < 0.2f);
    free_yard(&yard);
}

static void rolls_back_and_loads(void) {
    Yard yard = make_yard("plain.tuning.json", NULL), later = make_yard("plain.tuning.json", NULL);
    TonusCharacter hero = spawn(&yard, identity);
    TonusSnapshot snapshot;
    size_t size;
    OK(tonusCharacter_Hit(hero, 1, (TonusVec3){0, 1.3f, 0}, back, 4.5f));
    run(&yard, 20);
    OK(tonusCreateSnapshot(yard.scene, &snapshot));
    OK(tonusScene_Save(yard.scene, NULL, 0, &size));
    uint8_t *bytes = malloc(size);
    OK(tonusScene_Save(yard.scene, bytes, size, &size));
    TonusVec3 then = place_of(hero, 5), first = (run(&yard, 60), place_of(hero, 5));
    OK(tonusScene_Restore(yard.scene, snapshot));
    OK(tonusScene_Show(yard.scene, 0));
    TonusVec3 start = place_of(hero, 5);
    OK(tonusScene_Show(yard.scene, 0.5f));
    REQUIRE(apart(start, then) > 0.01f && fabsf(apart(start, place_of(hero, 5)) / apart(start, then) - 0.5f) < 0.05f);
    OK(tonusScene_Show(yard.scene, 1));
    OK(tonusScene_Load(later.scene, bytes, size));
    TonusCharacter loaded = {later.scene, hero.id};
    REQUIRE(apart(then, first) > 0.5f && apart(then, place_of(hero, 5)) == 0 && apart(then, place_of(loaded, 5)) == 0);
    TonusEvent contact = {0};
    run(&yard, 60), run_for(&later, 60, TONUS_EVENT_KIND_CONTACT, &contact);
    REQUIRE(apart(first, place_of(hero, 5)) == 0 && apart(first, place_of(loaded, 5)) == 0 && contact.other.userData == 77);

    OK(tonusScene_ShiftOrigin(later.scene, (TonusVec3){100, 0, 0}));
    run(&yard, 5), run(&later, 5);
    REQUIRE(fabsf(place_of(hero, 5).x - place_of(loaded, 5).x - 100) < 0.01f);
    free(bytes);
    OK(tonusDestroySnapshot(snapshot));
    free_yard(&yard), free_yard(&later);
}

// In Unreal's convention: Z is up, a character faces +Y, and its left is +X.
static void meets_things_in_centimetres(void) {
    Yard yard = make_yard("plain.tuning.json", SIZED(TonusSceneDef, .zUp = true, .leftHanded = true, .unitsPerMeter = 100));
    TonusCharacter hero = spawn(&yard, identity);
    TonusShape box;
    TonusThing crate, ram;
    OK(tonusCreateBox(yard.scene, zero, (TonusVec3){20, 20, 20}, &box));
    OK(tonusCreateThing(SIZED(TonusThingDef, .shape = box, .place = at(15, 60, 130), .mass = 5, .userData = 9), &crate));
    TonusRay ray = {.size = sizeof ray, .origin = {0, 0, 300}, .direction = {0, 0, -1}, .distance = 1000};
    TonusRayHit hit = (run(&yard, 1), cast(yard.scene, &ray));
    REQUIRE(hit.target.bone == bone_of(&yard, "head") && fabsf(hit.point.z - 178) < 6 && fabsf(hit.distance - 122) < 6 && hit.normal.z > 0.8f);
    ray.ignored = hero;
    REQUIRE(cast(yard.scene, &ray).target.userData == 77);
    ray.shape = box, ray.origin.y = 25;
    REQUIRE(cast(yard.scene, &ray).target.userData == 9);
    ray.layers = 2;
    OK(tonusThing_SetLayers(crate, 1, ~0u));
    REQUIRE(fabsf(cast(yard.scene, &ray).distance - 280) < 0.1f);

    float pushed = 0, twisted = 0;
    for (int step = 0; step < 6 && pushed == 0; step++) {
        TonusImpulse impulse = {.size = sizeof impulse};
        OK(tonusThing_Place(crate, at(30, 55 - 6.0f * step, 120), (TonusVec3){0, -360, 0}, zero));
        run(&yard, 1);
        OK(tonusThing_GetImpulse(crate, &impulse));
        pushed += impulse.linear.y, twisted += impulse.angular.z;
    }
    // Pushed along +Y on its side toward -X.
    REQUIRE(pushed > 50 && pushed < 2 * 5 * 360 && twisted < 0);
    OK(tonusDestroyThing(crate));

    TonusShape field;
    OK(tonusCreateHeightfield(yard.scene, (float[]){10, 20, 30, 40, 50, 60}, 6, 3, 200, 100, &field));
    OK(tonusCreateThing(SIZED(TonusThingDef, .shape = field, .place = at(1000, 0, 0)), &crate));
    REQUIRE(fabsf(cast(yard.scene, SIZED(TonusRay, .origin = {1099, -49, 100}, .direction = {0, 0, -1}, .distance = 200)).point.z - 30) < 1);

    OK(tonusCreateThing(SIZED(TonusThingDef, .shape = box, .place = at(0, 100, 20)), &ram));
    OK(tonusCharacter_GoLimp(hero, 0));
    run(&yard, 200);
    TonusVec3 lying = place_of(hero, 0);
    for (int step = 0; step < 200; step++) {
        OK(tonusThing_Move(ram, at(lying.x, lying.y + 200 - 2.0f * step, 20)));
        run(&yard, 1);
    }
    REQUIRE(place_of(hero, 0).y < lying.y - 50);
    free_yard(&yard);
}

static void heightfields_keep_their_rows(void) {
    for (int convention = 0; convention < 4; convention++) {
        bool zUp = convention & 1;
        Yard yard = make_yard("plain.tuning.json", SIZED(TonusSceneDef, .zUp = zUp, .leftHanded = convention & 2));
        TonusShape field;
        TonusThing thing;
        OK(tonusCreateHeightfield(yard.scene, (float[]){1, 2, 3, 4, 5, 6}, 6, 3, 2, 1, &field));
        OK(tonusCreateThing(SIZED(TonusThingDef, .shape = field, .place = identity), &thing));
        TonusVec3 origin = zUp ? (TonusVec3){0.99f, -0.49f, 10} : (TonusVec3){0.99f, 10, -0.49f};
        REQUIRE(fabsf(cast(yard.scene, SIZED(TonusRay, .origin = origin, .direction = zUp ? back : down, .distance = 20)).distance - 7) < 0.1f);
        free_yard(&yard);
    }
}

static void hangs_and_is_disabled(void) {
    Yard yard = make_yard("plain.tuning.json", NULL);
    TonusCharacter hero = spawn(&yard, identity);
    uint32_t hand = bone_of(&yard, "leftHand");
    TonusBoneState held = {.size = sizeof held};
    OK(tonusCharacter_Grip(hero, SIZED(TonusGripDef, .bone = hand, .point = place_of(hero, hand), .to = {0.5f, 2.6f, 0})));
    OK(tonusCharacter_GoLimp(hero, 0));
    run(&yard, 240);
    OK(tonusCharacter_GetBone(hero, hand, &held));
    // It weighs 690 N, and still swings.
    REQUIRE(fabsf(held.place.position.y - 2.6f) < 0.05f && held.gripForce > 400 && held.gripForce < 1200);
    OK(tonusCharacter_LetGo(hero, hand));
    OK(tonusCharacter_SetEnabled(hero, false));
    run(&yard, 60);
    TonusVec3 above = place_of(hero, 0);
    above.y += 5;
    REQUIRE(place_of(hero, hand).y > 2.5f);
    REQUIRE(cast(yard.scene, SIZED(TonusRay, .origin = above, .direction = down, .distance = 20)).target.userData == 77);
    OK(tonusCharacter_SetEnabled(hero, true));
    run(&yard, 90);
    REQUIRE(place_of(hero, hand).y < 0.6f);
    free_yard(&yard);
}

static void wears_a_cape(void) {
    Yard yard = make_yard("caped.tuning.json", NULL);
    TonusCharacter hero = spawn(&yard, identity);
    TonusCloth cloth = {.size = sizeof cloth};
    static TonusVec3 points[2048];
    static uint32_t indices[16384];
    static float uvs[4096];
    OK(tonusRig_GetCloth(yard.rig, 0, &cloth));
    OK(tonusRig_GetClothMesh(yard.rig, 0, indices, cloth.indexCount, uvs, 2 * cloth.pointCount));
    REQUIRE(!strcmp(tonusName_GetText(cloth.name), "cape") && indices[cloth.indexCount - 1] < cloth.pointCount);
    TonusVec3 *hem = &points[cloth.pointCount - 1], vertex;
    TonusWrap wrap;
    TonusShape box;
    TonusThing wall;
    run(&yard, 30);
    OK(tonusCharacter_GetClothPoints(hero, 0, points, cloth.pointCount));
    TonusVec3 hanging = vertex = *hem;
    OK(tonusCreateWrap(yard.rig, 0, &vertex, 1, &wrap));
    OK(tonusCharacter_SetWind(hero, (TonusVec3){0, 0, -12}));
    run(&yard, 90);
    OK(tonusCharacter_GetClothPoints(hero, 0, points, cloth.pointCount));
    OK(tonusCharacter_DeformMesh(hero, wrap, &vertex, 1));
    REQUIRE(hem->z < hanging.z - 0.4f && vertex.z < hanging.z - 0.3f && vertex.y > hanging.y + 0.2f);
    OK(tonusDestroyWrap(wrap));

    hero = spawn(&yard, at(5, 0, 0));
    OK(tonusCreateBox(yard.scene, (TonusVec3){5, 1, -0.9f}, (TonusVec3){2, 2, 0.5f}, &box));
    OK(tonusCreateThing(SIZED(TonusThingDef, .shape = box, .place = identity), &wall));
    OK(tonusCharacter_SetWind(hero, (TonusVec3){0, 0, -12}));
    run(&yard, 90);
    OK(tonusCharacter_GetClothPoints(hero, 0, points, cloth.pointCount));
    for (uint32_t point = 0; point < cloth.pointCount; point++) REQUIRE(points[point].z > -0.41f);
    free_yard(&yard);
}

static void aims_and_plays_layers(void) {
    Yard yard = make_yard("layered.tuning.json", NULL);
    TonusRigInfo info = {.size = sizeof info};
    OK(tonusRig_GetInfo(yard.rig, &info));
    REQUIRE(strstr(info.warnings, "no clip named \"bow\""));
    static TonusTransform poses[64];
    memcpy(poses, yard.rest, sizeof poses);
    poses[bone_of(&yard, "spine")].rotation = (TonusQuat){0.5f, 0, 0, 0.866f};
    TonusClip clip = {.seconds = 1, .poses = poses, .frameCount = 1};
    OK(tonusTuning_GetName(yard.tuning, TONUS_NAMES_LAYER_CLIPS, 0, &clip.name));
    OK(tonusCreateRig(yard.scene, SIZED(TonusRigDef, .tuning = yard.tuning, .clips = &clip, .clipCount = 1), &yard.rig));
    OK(tonusRig_GetInfo(yard.rig, &info));
    REQUIRE(!*info.warnings);

    TonusCharacter hero = spawn(&yard, identity);
    uint32_t head = bone_of(&yard, "head"), hand = bone_of(&yard, "rightHand");
    OK(tonusCharacter_Aim(hero, TONUS_HAND_RIGHT, (TonusVec3){0, 1.5f, 10}, 1));
    run(&yard, 40);
    REQUIRE(place_of(hero, hand).z > 0.35f && place_of(hero, head).z < 0.1f);
    OK(tonusCharacter_Aim(hero, TONUS_HAND_RIGHT, zero, 0));
    OK(tonusCharacter_Signal(hero, tonusName("greeted")));
    REQUIRE((run(&yard, 40), place_of(hero, head).z > 0.25f) && (run(&yard, 80), place_of(hero, head).z < 0.1f));
    OK(tonusCharacter_SetLayerWeight(hero, tonusName("bowing"), 0));
    OK(tonusCharacter_Signal(hero, tonusName("greeted")));
    REQUIRE((run(&yard, 40), place_of(hero, head).z < 0.1f));
    free_yard(&yard);
}

static void drops_its_sword(void) {
    Yard yard = make_yard("armed.tuning.json", NULL);
    TonusCharacter hero = spawn(&yard, identity);
    TonusItem item = {.size = sizeof item};
    TonusEvent dropped = {0};
    TonusVec3 points[256];
    OK(tonusCharacter_GetItem(hero, state_of(hero).itemCount - 1, &item));
    OK(tonusCharacter_GetItemPoints(hero, state_of(hero).itemCount - 1, points, item.pointCount));
    REQUIRE(item.carried && item.mass > 0 && apart(points[0], points[item.pointCount - 1]) > 0.01f);
    OK(tonusCharacter_DropItem(hero, item.name));
    REQUIRE(HAS(run_for(&yard, 2, TONUS_EVENT_KIND_DROPPED, &dropped), DROPPED) && dropped.subject.bone == item.bone);
    OK(tonusCharacter_GetItem(hero, dropped.item, &item));
    REQUIRE(!item.carried && apart(dropped.place.position, place_of(hero, item.bone)) < 0.05f);
    free_yard(&yard);
}

static void is_tuned_live(void) {
    REQUIRE(link("plain.tuning.json", "live.tuning.json") == 0);
    Yard yard = make_yard("live.tuning.json", NULL);
    TonusCharacter hero = spawn(&yard, identity);
    bool changed = false;
    REQUIRE(tonusCharacter_SetLayerWeight(hero, tonusName("bowing"), 0) == TONUS_RESULT_UNKNOWN_NAME);
    REQUIRE(rename("layered.tuning.json", "live.tuning.json") == 0);
    for (int tries = 0; tries < 600 && !changed; tries++) usleep(50000), OK(tonusTuning_Reload(yard.tuning, &changed));
    OK(tonusRig_Retune(yard.rig, yard.tuning));
    OK(tonusCharacter_SetLayerWeight(hero, tonusName("bowing"), 0));
    run(&yard, 2);
    free_yard(&yard);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2 && chdir(argv[1]) == 0);
    falls_and_gets_up();
    rolls_back_and_loads();
    meets_things_in_centimetres();
    heightfields_keep_their_rows();
    hangs_and_is_disabled();
    wears_a_cape();
    aims_and_plays_layers();
    drops_its_sword();
    is_tuned_live();
    return 0;
}
