// Jolt's own Ragdoll, driven by the motors of its swing-twist constraints.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Ragdoll/Ragdoll.h>
#include <Jolt/RegisterTypes.h>

#include "peer.h"

using namespace JPH;

namespace {

constexpr ObjectLayer FIXED = 0, MOVING = 1;
// Room for each body's pairs and contacts. A step that runs out fails the benchmark.
constexpr uint PAIRS_PER_BODY = 12, CONTACTS_PER_BODY = 8, SPARE = 256;
// Bytes: a step's scratch memory, enough for a thousand characters. Only what is used is ever touched.
constexpr uint SCRATCH = 256 << 20;
// m: how much a box's edges are rounded, which speeds up Jolt's collisions.
constexpr float ROUNDING = 0.01f;
// rad/s: Jolt's default is slower than a sword swing.
constexpr float MAX_SPIN = 100.0f;

struct Layers : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer(uint8(layer)); }
};

// A driven character never reaches another, so without self-collision it need not look for moving bodies at all.
struct Meets : ObjectVsBroadPhaseLayerFilter {
    bool moving = true;
    bool ShouldCollide(ObjectLayer, BroadPhaseLayer other) const override {
        return moving || other == BroadPhaseLayer(FIXED);
    }
};

Vec3 vec(const float *v) { return Vec3(v[0], v[1], v[2]); }
Quat quat(const float *q) { return Quat(q[0], q[1], q[2], q[3]); }

MotorSettings motor(const PeerSpring &spring) {
    MotorSettings settings;
    settings.mSpringSettings = SpringSettings(ESpringMode::StiffnessAndDamping, spring.stiffness, spring.damping);
    settings.SetForceLimit(spring.max_force);
    settings.SetTorqueLimit(spring.max_force);
    return settings;
}

Ref<Shape> shape_of(const PeerBody &body) {
    Vec3 half = vec(body.half);
    if (body.radius == 0) return new BoxShape(half, min(ROUNDING, half.ReduceMin()));
    if (half.GetY() == 0) return new SphereShape(body.radius);
    return new CapsuleShape(half.GetY(), body.radius);
}

// A Jolt body's frame is its shape's, which spares Jolt a decorator on every shape.
Vec3 to_shape(const PeerBody &body, Vec3 point) {
    return quat(body.shape.rotation).Conjugated() * (point - vec(body.shape.position));
}

Ref<TwoBodyConstraintSettings> joint_of(const PeerBody &body, const PeerBody &parent) {
    auto *joint = new SwingTwistConstraintSettings;
    Quat first = quat(parent.shape.rotation).Conjugated() * quat(body.parent_from_limit);
    Quat second = quat(body.shape.rotation).Conjugated() * quat(body.child_from_limit);
    joint->mSpace = EConstraintSpace::LocalToBodyCOM;
    joint->mPosition1 = to_shape(parent, vec(body.anchor));
    joint->mPosition2 = to_shape(body, Vec3::sZero());
    joint->mTwistAxis1 = first.RotateAxisX();
    joint->mPlaneAxis1 = first.RotateAxisZ();
    joint->mTwistAxis2 = second.RotateAxisX();
    joint->mPlaneAxis2 = second.RotateAxisZ();
    joint->mNormalHalfConeAngle = joint->mPlaneHalfConeAngle = body.swing;
    joint->mTwistMinAngle = body.twist[0];
    joint->mTwistMaxAngle = body.twist[1];
    joint->mSwingMotorSettings = joint->mTwistMotorSettings = motor(body.motor);
    return joint;
}

struct Character {
    Ref<Ragdoll> ragdoll;
    Array<Body *> bodies;
    Ref<SixDOFConstraint> hips;
    // The targets of this step and of the last, by turns.
    SkeletonPose poses[2];
};

struct World {
    Layers layers;
    Meets meets;
    ObjectLayerPairFilter all_pairs;
    PhysicsSystem system;
    PeerWorld settings;
    // The first character's. Characters differ only in their anchors and limits.
    Array<PeerBody> bodies;
    Array<Ref<Shape>> shapes;
    Ref<Skeleton> skeleton = new Skeleton;
    Ref<GroupFilterTable> pairs;
    uint step = 0;
    Array<Character> characters;

    explicit World(const PeerWorld &world) : settings(world), bodies(world.bodies, world.bodies + world.body_count) {
        uint count = world.body_count, total = world.characters * count;
        meets.moving = world.is_limp || std::count(world.collides, world.collides + count * count, true) > 0;
        system.Init(total + world.wall_count + 1, 1, total * PAIRS_PER_BODY + SPARE,
                    total * CONTACTS_PER_BODY + SPARE, layers, meets, all_pairs);
        PhysicsSettings physics;
        physics.mNumVelocitySteps = world.iterations;
        physics.mNumPositionSteps = world.variant;
        // Its defaults let bodies rest 2 cm deep, and undo a fifth of a depth in a pass, which would count as error.
        physics.mPenetrationSlop = 0.0005f;
        physics.mBaumgarte = 0.8f;
        // Both only serve a world that is stepped by several threads.
        physics.mDeterministicSimulation = physics.mUseLargeIslandSplitter = false;
        system.SetPhysicsSettings(physics);
        system.SetGravity(Vec3(0, -world.gravity, 0));
        system.SetCombineFriction([](const Body &a, const SubShapeID &, const Body &b, const SubShapeID &) {
            return a.GetFriction() * b.GetFriction();
        });

        if (world.triangle_count > 0) add_level(world);
        else add_box(Vec3(0, -1, 0), Vec3(world.floor_half, 1, world.floor_half));
        for (uint wall = 0; wall < world.wall_count; ++wall) add_box(vec(world.walls[wall]), vec(world.wall_half));
        pairs = new GroupFilterTable(count);
        for (uint b = 0; b < count; ++b) {
            skeleton->AddJoint("", bodies[b].parent);
            shapes.push_back(shape_of(bodies[b]));
            for (uint a = 0; a < b; ++a)
                if (!world.collides[a * count + b]) pairs->DisableCollision(a, b);
        }
        for (uint index = 0; index < world.characters; ++index) add_character(world.bodies + index * count);
        system.OptimizeBroadPhase();
    }

    ~World() {
        // Last first, because removing a constraint moves the last one into its place.
        for (; !characters.empty(); characters.pop_back()) {
            if (characters.back().hips != nullptr) system.RemoveConstraint(characters.back().hips);
            characters.back().ragdoll->RemoveFromPhysicsSystem();
        }
    }

    void add_static(const Shape *shape, Vec3 center) {
        BodyCreationSettings body(shape, center, Quat::sIdentity(), EMotionType::Static, FIXED);
        body.mFriction = 1;
        system.GetBodyInterface().CreateAndAddBody(body, EActivation::DontActivate);
    }

    void add_box(Vec3 center, Vec3 half) { add_static(new BoxShape(half), center); }

    void add_level(const PeerWorld &world) {
        VertexList vertices;
        IndexedTriangleList triangles;
        for (auto *v = world.vertices; v < world.vertices + world.vertex_count; ++v)
            vertices.emplace_back((*v)[0], (*v)[1], (*v)[2]);
        for (auto *t = world.triangles; t < world.triangles + world.triangle_count; ++t)
            triangles.emplace_back((*t)[0], (*t)[1], (*t)[2]);
        add_static(MeshShapeSettings(vertices, triangles).Create().Get(), Vec3::sZero());
    }

    void add_character(const PeerBody *own) {
        Ref<RagdollSettings> ragdoll = new RagdollSettings;
        ragdoll->mSkeleton = skeleton;
        ragdoll->mParts.resize(bodies.size());
        for (uint index = 0; index < bodies.size(); ++index) {
            const PeerBody &body = own[index];
            RagdollSettings::Part &part = ragdoll->mParts[index];
            part.SetShape(shapes[index]);
            part.mPosition = vec(body.start.position) + quat(body.start.rotation) * vec(body.shape.position);
            part.mRotation = (quat(body.start.rotation) * quat(body.shape.rotation)).Normalized();
            part.mObjectLayer = MOVING;
            part.mCollisionGroup = CollisionGroup(pairs, 0, index);
            part.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
            part.mMassPropertiesOverride.mMass = body.mass;
            part.mMassPropertiesOverride.mInertia = Mat44::sScale(vec(body.inertia));
            part.mFriction = settings.friction;
            part.mLinearDamping = part.mAngularDamping = 0;
            part.mMaxAngularVelocity = MAX_SPIN;
            // A driven body's weight is carried, as by `support`.
            part.mGravityFactor = settings.is_limp;
            part.mAllowSleeping = settings.is_limp;
            if (body.parent >= 0) part.mToParent = joint_of(body, own[body.parent]);
        }
        ragdoll->CalculateBodyIndexToConstraintIndex();
        Character character{ragdoll->CreateRagdoll(uint(characters.size()), 0, &system), {}, nullptr, {}};
        for (SkeletonPose &pose : character.poses) pose.SetSkeleton(skeleton);
        character.ragdoll->AddToPhysicsSystem(EActivation::Activate);
        for (BodyID id : character.ragdoll->GetBodyIDs())
            character.bodies.push_back(system.GetBodyLockInterfaceNoLock().TryGetBody(id));
        if (!settings.is_limp) character.hips = add_hip_constraint(*character.bodies[0]);
        characters.push_back(std::move(character));
    }

    SixDOFConstraint *add_hip_constraint(Body &hips) {
        SixDOFConstraintSettings pin;
        Quat axes = quat(bodies[0].shape.rotation).Conjugated();
        pin.mSpace = EConstraintSpace::LocalToBodyCOM;
        pin.mPosition2 = to_shape(bodies[0], Vec3::sZero());
        pin.mAxisX2 = axes.RotateAxisX();
        pin.mAxisY2 = axes.RotateAxisY();
        for (int axis = 0; axis < 6; ++axis) pin.mMotorSettings[axis] = motor(axis < 3 ? settings.hips : bodies[0].motor);
        auto *constraint = static_cast<SixDOFConstraint *>(pin.Create(Body::sFixedToWorld, hips));
        EMotorState state = settings.takes_velocities ? EMotorState::PositionAndVelocity : EMotorState::Position;
        for (int axis = 0; axis < 6; ++axis) constraint->SetMotorState(SixDOFConstraint::EAxis(axis), state);
        system.AddConstraint(constraint);
        return constraint;
    }

    void drive(Character &character, const PeerDrive *drives) {
        SkeletonPose &pose = character.poses[step % 2], &earlier = character.poses[(step + 1) % 2];
        for (uint index = 0; index < bodies.size(); ++index) {
            const PeerDrive &drive = drives[index];
            Body &body = *character.bodies[index];
            body.SetLinearVelocityClamped(body.GetLinearVelocity() + vec(drive.kick));
            body.SetAngularVelocityClamped(body.GetAngularVelocity() + vec(drive.spin_kick));
            if (int parent = bodies[index].parent; parent >= 0)
                pose.GetJoint(index).mRotation = quat(bodies[parent].shape.rotation).Conjugated() *
                                                 quat(drive.target.rotation) * quat(bodies[index].shape.rotation);
        }
        SixDOFConstraint &hips = *character.hips;
        Vec3 position = vec(drives[0].target.position);
        Quat rotation = quat(drives[0].target.rotation);
        if (settings.takes_velocities && step > 0) {
            character.ragdoll->DriveToPoseUsingMotors(earlier, pose, settings.seconds);
            hips.SetTargetVelocityCS((position - hips.GetTargetPositionCS()) / settings.seconds);
            hips.SetTargetAngularVelocityCS((hips.GetTargetOrientationCS().Conjugated() * rotation).GetAngularVelocity(settings.seconds));
        } else {
            character.ragdoll->DriveToPoseUsingMotors(pose);
        }
        hips.SetTargetPositionCS(position);
        hips.SetTargetOrientationCS(rotation);
    }

    // Jolt's joints have only dry friction, so the viscous part is added to it, as Tonus does.
    void resist(Character &character) {
        if (!character.bodies[0]->IsActive()) return;
        for (uint index = 1; index < bodies.size(); ++index) {
            const PeerBody &body = bodies[index];
            Vec3 spin = character.bodies[index]->GetAngularVelocity() - character.bodies[body.parent]->GetAngularVelocity();
            static_cast<SwingTwistConstraint *>(character.ragdoll->GetConstraint(index - 1))
                ->SetMaxFrictionTorque(body.dry_friction + body.viscosity * spin.Length());
        }
    }

    void read(const Character &character, PeerFrame *frames) const {
        for (uint index = 0; index < bodies.size(); ++index) {
            Quat rotation = character.bodies[index]->GetRotation() * quat(bodies[index].shape.rotation).Conjugated();
            rotation.GetXYZW().StoreFloat4(reinterpret_cast<Float4 *>(frames[index].rotation));
        }
        Vec3 hips = character.bodies[0]->GetCenterOfMassPosition() - quat(frames[0].rotation) * vec(bodies[0].shape.position);
        hips.StoreFloat3(reinterpret_cast<Float3 *>(frames[0].position));
    }
};

}  // namespace

void *peer_create(const PeerWorld *world) {
    if (Factory::sInstance == nullptr) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    return new World(*world);
}

bool peer_step(void *handle, const PeerDrive *drives, PeerFrame *frames) {
    thread_local TempAllocatorImpl scratch(SCRATCH);
    thread_local JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
    World &world = *static_cast<World *>(handle);
    for (Character &character : world.characters) {
        if (world.settings.is_limp) world.resist(character);
        else world.drive(character, drives);
        drives += world.bodies.size();
    }
    ++world.step;
    EPhysicsUpdateError error = world.system.Update(world.settings.seconds, world.settings.steps, &scratch, &jobs);
    for (const Character &character : world.characters) {
        world.read(character, frames);
        frames += world.bodies.size();
    }
    return error == EPhysicsUpdateError::None;
}

void peer_destroy(void *world) { delete static_cast<World *>(world); }
