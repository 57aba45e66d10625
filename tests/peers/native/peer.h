// What the benchmark asks of a peer. `src/peer/abi.rs` declares the same, and says what each field means.
// Quaternions are x, y, z, w.
#pragma once
#include <cstdint>

struct PeerSpring {
    float stiffness, damping, max_force;
};

struct PeerFrame {
    float position[3], rotation[4];
};

struct PeerBody {
    int32_t parent;
    PeerFrame start, shape;
    float half[3], radius, mass, inertia[3], anchor[3];
    float parent_from_limit[4], child_from_limit[4], swing, twist[2], turn;
    PeerSpring motor;
    float dry_friction, viscosity;
};

struct PeerDrive {
    PeerFrame target;
    float kick[3], spin_kick[3], joint_kick[3];
};

struct PeerWorld {
    uint32_t characters, body_count, wall_count, steps, iterations, variant, is_limp, takes_velocities;
    uint32_t vertex_count, triangle_count;
    float seconds, gravity, friction, floor_half, wall_half[3];
    PeerSpring hips;
    const PeerBody *bodies;
    const bool *collides;
    const float (*walls)[3], (*vertices)[3];
    const uint32_t (*triangles)[3];
};

#define PEER_EXPORT extern "C" __attribute__((visibility("default")))

// Returns null after printing why.
PEER_EXPORT void *peer_create(const PeerWorld *world);
// Both arrays have one element per body of every character. A limp world ignores `drives`.
PEER_EXPORT bool peer_step(void *world, const PeerDrive *drives, PeerFrame *frames);
PEER_EXPORT void peer_destroy(void *world);
