// The hash of a scene with a stagger, a fall and a heap. It needs no C library, so that it runs in WebAssembly too.
#include <tonus.h>

enum { CHARACTERS = 6, MOST_BONES = 64 };

// The tuning's text, which the caller writes.
char json[1 << 20];

static int failures;

static void count_failure(TonusResult result, const char *message, void *user) {
    (void)result, (void)message, (void)user;
    failures++;
}

// 0 if a call failed, or if one of the three did not happen.
uint64_t hash_scene(size_t size, TonusRunJobs runJobs) {
    TonusTuning tuning;
    TonusScene scene;
    TonusShape shape;
    TonusThing thing;
    TonusRig rig;
    TonusCharacter all[CHARACTERS];
    TonusTransform roots[CHARACTERS], rest[MOST_BONES], shown[MOST_BONES], origin = TONUS_IDENTITY;
    TonusRigInfo info = {.size = sizeof info};
    tonusSetErrorHandler(count_failure, NULL);
    tonusParseTuning(json, size, &tuning);
    tonusCreateScene(&(TonusSceneDef){.size = sizeof(TonusSceneDef), .like = tuning, .runJobs = runJobs}, &scene);
    tonusCreateFloor(scene, &shape);
    tonusCreateThing(&(TonusThingDef){.size = sizeof(TonusThingDef), .shape = shape, .place = origin}, &thing);
    tonusCreateBox(scene, (TonusVec3){6, 0.1f, 0.3f}, (TonusVec3){0.4f, 0.1f, 0.3f}, &shape);
    tonusCreateThing(&(TonusThingDef){.size = sizeof(TonusThingDef), .shape = shape, .place = origin}, &thing);
    TonusVec3 ramp[] = {{2, 0, -1}, {4, 0, -1}, {2, 0.5f, -4}, {4, 0.4f, -4}};
    tonusCreateMesh(scene, ramp, 4, (uint32_t[]){0, 1, 2, 2, 1, 3}, 6, &shape);
    tonusCreateThing(&(TonusThingDef){.size = sizeof(TonusThingDef), .shape = shape, .place = origin}, &thing);
    tonusCreateRig(scene, &(TonusRigDef){.size = sizeof(TonusRigDef), .tuning = tuning}, &rig);
    tonusRig_GetInfo(rig, &info);
    if (failures || info.boneCount > MOST_BONES) return 0;
    tonusRig_GetRestPose(rig, rest, info.boneCount);

    const TonusVec3 starts[] = {{0, 0, 0}, {3, 0, 0}, {6, 0.3f, 0}, {6.25f, 2.25f, 0}, {6, 4.25f, 0.25f}, {5.75f, 6.25f, 0}};
    for (int it = 0; it < CHARACTERS; it++) {
        roots[it] = origin, roots[it].position = starts[it];
        tonusCreateCharacter(&(TonusCharacterDef){.size = sizeof(TonusCharacterDef), .rig = rig, .root = roots[it]}, &all[it]);
        if (it >= 2) tonusCharacter_GoLimp(all[it], 0);
    }

    uint64_t hash = 0xcbf29ce484222325u;
    bool stepped = false, fell = false, heaped = false;
    for (int step = 0; step < 300; step++) {
        if (step == 20) tonusCharacter_Hit(all[0], 0, (TonusVec3){0, 1, 0}, (TonusVec3){0.25f, 0, -1}, 1.5f);
        if (step == 20) tonusCharacter_Hit(all[1], 0, (TonusVec3){3, 1, 0}, (TonusVec3){0, 0, -1}, 4.5f);
        for (int it = 0; it < CHARACTERS; it++) tonusCharacter_SetPose(all[it], roots[it], rest, info.boneCount);
        tonusScene_Step(scene);
        for (int it = 0; it < CHARACTERS; it++) {
            tonusCharacter_MoveRoot(all[it], &roots[it]);
            tonusCharacter_GetPose(all[it], roots[it], shown, info.boneCount);
            for (size_t byte = 0; byte < info.boneCount * sizeof *shown; byte++) {
                hash = (hash ^ ((uint8_t *)shown)[byte]) * 0x100000001b3u;
            }
        }
        uint32_t count;
        tonusScene_GetEventCount(scene, &count);
        for (uint32_t index = 0; index < count; index++) {
            TonusEvent event = {.size = sizeof event};
            tonusScene_GetEvent(scene, index, &event);
            stepped |= event.kind == TONUS_EVENT_KIND_STEPPED && event.subject.character.id == all[0].id;
            fell |= event.kind == TONUS_EVENT_KIND_FELL && event.subject.character.id == all[1].id;
            heaped |= event.kind == TONUS_EVENT_KIND_CONTACT && event.other.character.id != 0;
        }
    }
    tonusDestroyScene(scene);
    tonusDestroyTuning(tuning);
    return stepped && fell && heaped && !failures ? hash : 0;
}

#ifndef __wasm__
#include <pthread.h>
#include <stdio.h>

typedef struct Job {
    TonusTask task;
    void *context;
} Job;

static void *work(void *job) {
    ((Job *)job)->task(((Job *)job)->context);
    return NULL;
}

static void run_on_threads(TonusTask task, void *context, uint32_t count, void *user) {
    (void)user;
    pthread_t threads[CHARACTERS];
    Job job = {task, context};
    for (uint32_t it = 0; it < count; it++) pthread_create(&threads[it], NULL, work, &job);
    for (uint32_t it = 0; it < count; it++) pthread_join(threads[it], NULL);
}

// Prints the hash on one thread, and on several.
int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) return 1;
    size_t size = fread(json, 1, sizeof json, file);
    fclose(file);
    printf("%016llx ", (unsigned long long)hash_scene(size, NULL));
    printf("%016llx", (unsigned long long)hash_scene(size, run_on_threads));
    return 0;
}
#endif
