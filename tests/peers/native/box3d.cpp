// Box3D: ball joints with its springs and limits, and a motor joint that holds the hips.
#include <box3d/box3d.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "peer.h"

namespace {

constexpr uint64_t FIXED = uint64_t(1) << 63;
// Box3D twists about Z, and the limits are given about X.
constexpr b3Quat X_FROM_Z = {{0, 0.70710678f, 0}, 0.70710678f};
// rad: the widest cone and twist that it takes.
constexpr float WIDEST = 0.99f * B3_PI;
// Hz: above what it allows for any substep, so that joints and contacts are as firm as it can make them.
constexpr float FIRMEST = 1000;

b3Vec3 vec(const float *v) { return {v[0], v[1], v[2]}; }
b3Quat quat(const float *q) { return {{q[0], q[1], q[2]}, q[3]}; }

float inverse_inertia(const PeerBody &body) {
    return (1 / body.inertia[0] + 1 / body.inertia[1] + 1 / body.inertia[2]) / 3;
}

// Its springs are a frequency and a ratio for the two bodies alone. These give the stiffness and the damping asked for.
struct Softness {
    float hertz, ratio;
    Softness(const PeerSpring &spring, float inverse_mass)
        : hertz(std::sqrt(spring.stiffness * inverse_mass) / (2 * B3_PI)),
          ratio(spring.damping / 2 * std::sqrt(inverse_mass / spring.stiffness)) {}
};

struct Part {
    b3BodyId body;
    b3JointId joint;
    b3Quat parent_frame, child_frame;
};

struct World {
    b3WorldId id;
    b3BodyId ground;
    b3MeshData *mesh = nullptr;
    PeerWorld settings;
    std::vector<PeerBody> bodies;
    std::vector<bool> collides;
    std::vector<Part> parts;

    explicit World(const PeerWorld &world)
        : settings(world), bodies(world.bodies, world.bodies + world.body_count),
          collides(world.collides, world.collides + world.body_count * world.body_count) {
        b3WorldDef def = b3DefaultWorldDef();
        def.gravity = {0, -world.gravity, 0};
        def.frictionCallback = [](float a, uint64_t, float b, uint64_t) { return a * b; };
        def.enableSleep = world.is_limp;
        def.enableContinuous = world.variant & 2;
        if (world.variant & 1) def.contactHertz = FIRMEST, def.contactDampingRatio = 1;
        id = b3CreateWorld(&def);
        b3World_SetCustomFilterCallback(id, meet, this);
        b3BodyDef still = b3DefaultBodyDef();
        ground = b3CreateBody(id, &still);
        add_statics(world);
        for (uint32_t index = 0; index < world.characters * world.body_count; ++index) add_part(world.bodies[index]);
    }

    ~World() {
        b3DestroyWorld(id);
        if (mesh != nullptr) b3DestroyMesh(mesh);
    }

    // A shape's user data is its place among the parts.
    static bool meet(b3ShapeId a, b3ShapeId b, void *context) {
        const World &world = *static_cast<World *>(context);
        size_t first = size_t(b3Shape_GetUserData(a)), second = size_t(b3Shape_GetUserData(b));
        size_t count = world.bodies.size();
        if (first == SIZE_MAX || second == SIZE_MAX || first / count != second / count) return true;
        return world.collides[first % count * count + second % count];
    }

    void add_statics(const PeerWorld &world) {
        b3ShapeDef def = b3DefaultShapeDef();
        def.baseMaterial.friction = 1;
        def.filter.categoryBits = FIXED;
        def.userData = reinterpret_cast<void *>(SIZE_MAX);
        auto add_box = [&](b3Vec3 center, b3Vec3 half) {
            b3BoxHull box = b3MakeOffsetBoxHull(half.x, half.y, half.z, center);
            b3CreateHullShape(ground, &def, &box.base);
        };
        for (uint32_t wall = 0; wall < world.wall_count; ++wall) add_box(vec(world.walls[wall]), vec(world.wall_half));
        if (world.triangle_count == 0) return add_box({0, -1, 0}, {world.floor_half, 1, world.floor_half});
        b3MeshDef level = {};
        level.vertices = (b3Vec3 *)world.vertices;
        level.indices = (int32_t *)world.triangles;
        level.vertexCount = world.vertex_count;
        level.triangleCount = world.triangle_count;
        level.identifyEdges = true;
        mesh = b3CreateMesh(&level, nullptr, 0);
        b3CreateMeshShape(ground, &def, mesh, {1, 1, 1});
    }

    void add_shape(b3BodyId on, const PeerBody &body) {
        size_t count = bodies.size(), own = parts.size() % count;
        b3ShapeDef def = b3DefaultShapeDef();
        def.baseMaterial.friction = settings.friction;
        def.updateBodyMass = false;
        def.userData = reinterpret_cast<void *>(parts.size());
        // A driven character never reaches another, so masks are enough, and they are cheaper.
        def.enableCustomFiltering = settings.is_limp;
        if (!settings.is_limp) {
            def.filter.categoryBits = uint64_t(1) << own;
            def.filter.maskBits = FIXED;
            for (size_t other = 0; other < count; ++other)
                def.filter.maskBits |= uint64_t(collides[own * count + other]) << other;
        }
        b3Transform frame = {vec(body.shape.position), quat(body.shape.rotation)};
        b3Vec3 half = vec(body.half);
        if (body.radius == 0) {
            b3BoxHull box = b3MakeTransformedBoxHull(half.x, half.y, half.z, frame);
            b3CreateHullShape(on, &def, &box.base);
        } else if (half.y == 0) {
            b3Sphere sphere = {frame.p, body.radius};
            b3CreateSphereShape(on, &def, &sphere);
        } else {
            b3Capsule capsule = {b3TransformPoint(frame, b3Neg(half)), b3TransformPoint(frame, half), body.radius};
            b3CreateCapsuleShape(on, &def, &capsule);
        }
        b3Matrix3 axes = b3MakeMatrixFromQuat(frame.q);
        b3Matrix3 diagonal = {{body.inertia[0], 0, 0}, {0, body.inertia[1], 0}, {0, 0, body.inertia[2]}};
        b3Body_SetMassData(on, {body.mass, frame.p, b3MulMM(b3MulMM(axes, diagonal), b3Transpose(axes))});
    }

    void add_part(const PeerBody &body) {
        b3BodyDef def = b3DefaultBodyDef();
        def.type = b3_dynamicBody;
        def.position = vec(body.start.position);
        def.rotation = b3NormalizeQuat(quat(body.start.rotation));
        // A driven body's weight is carried, as by `support`.
        def.gravityScale = settings.is_limp;
        def.allowFastRotation = true;
        Part part = {b3CreateBody(id, &def), {}, b3MulQuat(quat(body.parent_from_limit), X_FROM_Z),
                     b3MulQuat(quat(body.child_from_limit), X_FROM_Z)};
        add_shape(part.body, body);
        if (body.parent >= 0) part.joint = add_joint(part, body);
        else if (!settings.is_limp) part.joint = add_hip_constraint(part, body);
        parts.push_back(part);
    }

    b3JointId add_joint(const Part &part, const PeerBody &body) {
        Softness spring(body.motor, inverse_inertia(body) + inverse_inertia(bodies[body.parent]));
        b3SphericalJointDef def = b3DefaultSphericalJointDef();
        def.base.bodyIdA = parts[parts.size() / bodies.size() * bodies.size() + body.parent].body;
        def.base.bodyIdB = part.body;
        def.base.localFrameA = {vec(body.anchor), part.parent_frame};
        def.base.localFrameB.q = part.child_frame;
        def.base.constraintHertz = FIRMEST;
        def.enableSpring = !settings.is_limp;
        def.hertz = spring.hertz;
        def.dampingRatio = spring.ratio;
        def.enableMotor = settings.is_limp;
        def.enableConeLimit = body.swing < WIDEST;
        def.enableTwistLimit = body.twist[1] - body.twist[0] < 2 * WIDEST;
        def.lowerTwistAngle = body.twist[0];
        def.upperTwistAngle = body.twist[1];
        b3JointId joint = b3CreateSphericalJoint(id, &def);
        // A new joint's cone is cut to a right angle.
        b3SphericalJoint_SetConeLimit(joint, std::min(body.swing, WIDEST));
        return joint;
    }

    b3JointId add_hip_constraint(const Part &hips, const PeerBody &body) {
        Softness moving(settings.hips, 1 / body.mass), turning(body.motor, inverse_inertia(body));
        b3MotorJointDef def = b3DefaultMotorJointDef();
        def.base.bodyIdA = ground;
        def.base.bodyIdB = hips.body;
        def.base.collideConnected = true;
        def.linearHertz = moving.hertz;
        def.linearDampingRatio = moving.ratio;
        def.maxSpringForce = settings.hips.max_force;
        def.angularHertz = turning.hertz;
        def.angularDampingRatio = turning.ratio;
        def.maxSpringTorque = body.motor.max_force;
        return b3CreateMotorJoint(id, &def);
    }

    void drive(const Part *own, const PeerDrive *drives) {
        b3Joint_SetLocalFrameA(own[0].joint, {vec(drives[0].target.position), quat(drives[0].target.rotation)});
        for (size_t index = 0; index < bodies.size(); ++index) {
            const auto &[body, joint, parent_frame, child_frame] = own[index];
            const PeerDrive &drive = drives[index];
            b3Body_SetLinearVelocity(body, b3Add(b3Body_GetLinearVelocity(body), vec(drive.kick)));
            b3Body_SetAngularVelocity(body, b3Add(b3Body_GetAngularVelocity(body), vec(drive.spin_kick)));
            if (index == 0) continue;
            b3Quat target = b3InvMulQuat(parent_frame, b3MulQuat(quat(drive.target.rotation), child_frame));
            b3SphericalJoint_SetTargetRotation(joint, target);
        }
    }

    // A motor that aims at rest is dry friction. The viscous part is added to it, as Tonus does.
    void resist(const Part *own) {
        if (!b3Body_IsAwake(own[0].body)) return;
        for (size_t index = 1; index < bodies.size(); ++index) {
            const PeerBody &body = bodies[index];
            b3Vec3 spin = b3Sub(b3Body_GetAngularVelocity(own[index].body), b3Body_GetAngularVelocity(own[body.parent].body));
            b3SphericalJoint_SetMaxMotorTorque(own[index].joint, body.dry_friction + body.viscosity * b3Length(spin));
        }
    }
};

}  // namespace

void *peer_create(const PeerWorld *world) { return new World(*world); }

bool peer_step(void *handle, const PeerDrive *drives, PeerFrame *frames) {
    World &world = *static_cast<World *>(handle);
    for (size_t first = 0; first < world.parts.size(); first += world.bodies.size()) {
        if (world.settings.is_limp) world.resist(&world.parts[first]);
        else world.drive(&world.parts[first], drives + first);
    }
    b3World_Step(world.id, world.settings.seconds, world.settings.steps);
    for (const Part &part : world.parts) {
        auto [p, q] = b3Body_GetTransform(part.body);
        *frames++ = {{p.x, p.y, p.z}, {q.v.x, q.v.y, q.v.z, q.s}};
    }
    return true;
}

void peer_destroy(void *world) { delete static_cast<World *>(world); }
