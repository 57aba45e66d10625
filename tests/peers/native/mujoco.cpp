// MuJoCo, called through the library in its Python wheel. Its quaternions are w, x, y, z.
//
// A driven joint is a ball with an implicit spring. A ball's limit is one angle, which would let a limp knee bend
// sideways, so a limp joint is three hinges.
#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <memory>
#include <sstream>
#include <vector>

#include "peer.h"

namespace {

using Vec = std::array<mjtNum, 3>;
using Quat = std::array<mjtNum, 4>;

// The hips have three slides and a ball: seven positions and six velocities.
constexpr int HIP_POSITIONS = 7;
// Kilobytes of contact and constraint memory for each character.
constexpr int ARENA = 1024;

Vec vec(const float *v) { return {v[0], v[1], v[2]}; }
Quat quat(const float *q) { return {q[3], q[0], q[1], q[2]}; }
Quat inverse(Quat q) { return {q[0], -q[1], -q[2], -q[3]}; }

Quat operator*(Quat a, Quat b) {
    return {a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3], a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
            a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1], a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0]};
}

Vec turned(Quat q, Vec v) {
    mju_rotVecQuat(v.data(), Vec(v).data(), q.data());
    return v;
}

Quat about(int axis, mjtNum angle) {
    Quat q{std::cos(angle / 2), 0, 0, 0};
    q[1 + axis] = std::sin(angle / 2);
    return q;
}

template <size_t N>
std::ostream &operator<<(std::ostream &out, const std::array<mjtNum, N> &values) {
    out << '"';
    for (mjtNum value : values) out << value << ' ';
    return out << '"';
}

// The rotation of a joint in the middle of its range, which is MuJoCo's zero.
Quat middle(const PeerBody &body) { return quat(body.parent_from_limit) * inverse(quat(body.child_from_limit)); }

// The spring is implicit because the step's share of its stiffness is added to the damping, which MuJoCo integrates so.
mjtNum damping(const PeerWorld &world, const PeerSpring &spring) {
    return world.is_limp ? 0 : spring.damping + spring.stiffness * world.seconds / world.steps;
}

void write_joint(std::ostream &xml, const PeerWorld &world, const PeerBody &body) {
    if (body.parent < 0) {
        for (Vec axis : {Vec{1, 0, 0}, Vec{0, 1, 0}, Vec{0, 0, 1}})
            xml << "<joint type='slide' axis=" << axis << " damping='" << damping(world, world.hips) << "'/>";
        xml << "<joint type='ball' damping='" << damping(world, body.motor) << "'/>";
    } else if (!world.is_limp) {
        xml << "<joint type='ball' range='0 " << body.turn << "' damping='" << damping(world, body.motor) << "'/>";
    } else {
        auto hinge = [&](Vec axis, mjtNum least, mjtNum most) {
            xml << "<joint axis=" << turned(quat(body.child_from_limit), axis) << " range=" << std::array{least, most}
                << " damping='" << body.viscosity << "'/>";
        };
        // The square that fits in the cone.
        mjtNum swing = body.swing / std::sqrt(2.0);
        hinge({0, 1, 0}, -swing, swing);
        hinge({0, 0, 1}, -swing, swing);
        hinge({1, 0, 0}, body.twist[0], body.twist[1]);
    }
}

void write_body(std::ostream &xml, const PeerWorld &world, int first, int index) {
    const PeerBody &body = world.bodies[first + index];
    Vec center = vec(body.shape.position);
    Quat axes = quat(body.shape.rotation);
    xml << "<body name='" << first + index << "' pos=" << vec(body.anchor) << " quat=" << middle(body) << "><inertial pos="
        << center << " quat=" << axes << " mass='" << body.mass << "' diaginertia=" << vec(body.inertia) << "/>";
    write_joint(xml, world, body);
    xml << "<geom pos=" << center;
    if (body.radius == 0) xml << " type='box' quat=" << axes << " size=" << vec(body.half);
    else if (body.half[1] == 0) xml << " size='" << body.radius << "'";
    else xml << " type='capsule' quat=" << axes * about(0, mjPI / 2) << " size=" << Vec{body.radius, body.half[1], 0};
    xml << "/>";
    for (int child = index + 1; child < int(world.body_count); ++child)
        if (world.bodies[first + child].parent == index) write_body(xml, world, first, child);
    xml << "</body>";
}

std::string describe(const PeerWorld &world) {
    int count = world.body_count, total = count * world.characters;
    bool bodies_meet = world.is_limp || std::count(world.collides, world.collides + count * count, true) > 0;
    std::ostringstream xml;
    xml << "<mujoco><compiler angle='radian' balanceinertia='true'/><size memory='" << ARENA * world.characters << "K'/>"
        << "<option timestep='" << world.seconds / world.steps << "' gravity=" << Vec{0, -world.gravity, 0}
        << " iterations='" << world.iterations << "' tolerance='1e-4' ls_iterations='10'><flag sensor='disable'/></option>"
        << "<default><joint solreflimit='" << 2 * world.seconds / world.steps << " 1'/><geom solref='"
        << 2 * world.seconds / world.steps << " 1' condim='" << (world.friction > 0 ? 3 : 1) << "' friction='"
        << world.friction * world.friction << "' contype='1' conaffinity='" << bodies_meet << "'/></default><worldbody>";
    auto fixed = [&]() -> std::ostream & {
        return xml << "<geom conaffinity='1' priority='1' friction='" << world.friction << "' ";
    };
    fixed() << "type='plane' size='0 0 1' zaxis='0 1 0'/>";
    for (uint32_t wall = 0; wall < world.wall_count; ++wall)
        fixed() << "type='box' pos=" << vec(world.walls[wall]) << " size=" << vec(world.wall_half) << "/>";
    for (int first = 0; first < total; first += count) write_body(xml, world, first, 0);
    xml << "</worldbody><contact>";
    for (int b = 0; bodies_meet && b < total; ++b)
        for (int a = b - b % count; a < b; ++a)
            if (!world.collides[a % count * count + b % count]) xml << "<exclude body1='" << a << "' body2='" << b << "'/>";
    xml << "</contact></mujoco>";
    return xml.str();
}

// Worlds that are alike share one model, as they would in a game.
std::shared_ptr<mjModel> model_of(const PeerWorld &world) {
    static std::map<std::pair<std::string, int>, std::weak_ptr<mjModel>> known;
    std::string xml = describe(world);
    std::weak_ptr<mjModel> &kept = known[{xml, world.variant}];
    if (auto model = kept.lock()) return model;
    char error[500] = "";
    mjSpec *spec = mj_parseXMLString(xml.c_str(), nullptr, error, sizeof error);
    mjModel *model = spec ? mj_compile(spec, nullptr) : nullptr;
    if (!model) std::fprintf(stderr, "MuJoCo: %s\n", spec ? mjs_getError(spec) : error);
    if (spec) mj_deleteSpec(spec);
    if (!model) return nullptr;
    model->opt.integrator = world.variant;
    std::shared_ptr<mjModel> shared(model, mj_deleteModel);
    kept = shared;
    return shared;
}

struct Joint {
    PeerBody body;
    Quat middle;
    // Where it starts in `qpos` and `qvel`.
    int position, velocity;
};

struct World {
    PeerWorld settings;
    std::shared_ptr<mjModel> model;
    mjData *data;
    std::vector<Joint> joints;
    std::vector<Quat> rotations;

    World(const PeerWorld &world, std::shared_ptr<mjModel> shared)
        : settings(world), model(shared), data(mj_makeData(model.get())), rotations(world.body_count) {
        for (uint32_t index = 0; index < world.characters * world.body_count; ++index) {
            const PeerBody &body = world.bodies[index];
            int first = model->body_jntadr[mj_name2id(model.get(), mjOBJ_BODY, std::to_string(index).c_str())];
            joints.push_back({body, middle(body), model->jnt_qposadr[first], model->jnt_dofadr[first]});
            place(joints.back(), world.bodies + index - index % world.body_count);
        }
    }

    ~World() { mj_deleteData(data); }

    void place(const Joint &joint, const PeerBody *own) {
        const PeerBody &body = joint.body;
        mjtNum *position = data->qpos + joint.position;
        Quat turn = quat(body.start.rotation);
        if (body.parent < 0) position = std::copy_n(body.start.position, 3, position);
        else turn = inverse(quat(own[body.parent].start.rotation) * joint.middle) * turn;
        if (body.parent < 0 || !settings.is_limp) return mju_copy4(position, turn.data());
        mjtNum matrix[9];
        mju_quat2Mat(matrix, (inverse(quat(body.child_from_limit)) * turn * quat(body.child_from_limit)).data());
        position[0] = std::atan2(-matrix[6], matrix[0]);
        position[1] = std::asin(mju_clip(matrix[3], -1, 1));
        position[2] = std::atan2(-matrix[5], matrix[4]);
    }

    void kick(const Joint &joint, const PeerDrive &drive) {
        mjtNum *velocity = data->qvel + joint.velocity;
        if (joint.body.parent < 0) {
            Vec arm = turned(quat(drive.target.rotation), vec(joint.body.shape.position)), swept;
            mju_cross(swept.data(), vec(drive.spin_kick).data(), arm.data());
            for (int axis = 0; axis < 3; ++axis) *velocity++ += drive.kick[axis] - swept[axis];
        }
        for (int axis = 0; axis < 3; ++axis) velocity[axis] += drive.joint_kick[axis];
    }

    void pull(const Joint &joint, const PeerDrive &drive) {
        mjtNum *position = data->qpos + joint.position, *force = data->qfrc_applied + joint.velocity;
        if (joint.body.parent < 0)
            for (int axis = 0; axis < 3; ++axis)
                *force++ += settings.hips.stiffness * (drive.target.position[axis] - *position++);
        Vec error;
        mju_subQuat(error.data(), (inverse(joint.middle) * quat(drive.target.rotation)).data(), position);
        for (int axis = 0; axis < 3; ++axis) force[axis] += joint.body.motor.stiffness * error[axis];
    }

    void step(const PeerDrive *drives) {
        for (size_t index = 0; !settings.is_limp && index < joints.size(); ++index) kick(joints[index], drives[index]);
        for (uint32_t substep = 0; substep < settings.steps; ++substep) {
            if (settings.is_limp) {
                mj_step(model.get(), data);
                continue;
            }
            mj_step1(model.get(), data);
            // This carries the weight, and completes the feed-forward with its centrifugal terms.
            mju_copy(data->qfrc_applied, data->qfrc_bias, model->nv);
            for (size_t index = 0; index < joints.size(); ++index) pull(joints[index], drives[index]);
            mj_step2(model.get(), data);
        }
    }

    void read(PeerFrame *frames) {
        for (size_t index = 0; index < joints.size(); ++index) {
            const Joint &joint = joints[index];
            const mjtNum *at = data->qpos + joint.position;
            Quat &rotation = rotations[index % rotations.size()];
            if (joint.body.parent < 0) {
                std::copy_n(at, 3, frames[index].position);
                std::copy(at + 3, at + HIP_POSITIONS, rotation.begin());
            } else if (settings.is_limp) {
                rotation = rotations[joint.body.parent] * quat(joint.body.parent_from_limit) * about(1, at[0]) *
                           about(2, at[1]) * about(0, at[2]) * inverse(quat(joint.body.child_from_limit));
            } else {
                rotation = rotations[joint.body.parent] * joint.middle * Quat{at[0], at[1], at[2], at[3]};
            }
            std::rotate_copy(rotation.begin(), rotation.begin() + 1, rotation.end(), frames[index].rotation);
        }
    }
};

}  // namespace

void *peer_create(const PeerWorld *world) {
    // A setting that blows up shows in its error, and needs no log file.
    mju_user_warning = [](const char *) {};
    auto model = model_of(*world);
    return model ? new World(*world, model) : nullptr;
}

bool peer_step(void *handle, const PeerDrive *drives, PeerFrame *frames) {
    World &world = *static_cast<World *>(handle);
    world.step(drives);
    world.read(frames);
    // MuJoCo restarts a world that blew up, at the origin. That must not pass for a good pose.
    const mjWarningStat *warnings = world.data->warning;
    for (int warning : {mjWARN_BADQPOS, mjWARN_BADQVEL, mjWARN_BADQACC, mjWARN_CONTACTFULL, mjWARN_CNSTRFULL})
        for (size_t index = 0; warnings[warning].number > 0 && index < world.joints.size(); ++index)
            frames[index].rotation[0] = NAN;
    return true;
}

void peer_destroy(void *world) { delete static_cast<World *>(world); }
