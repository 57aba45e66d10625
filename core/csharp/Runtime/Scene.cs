#nullable enable
using System;

namespace Tonus
{
    /// <summary>How a game measures its world. The default is Y up, right-handed and in metres.</summary>
    public struct SceneOptions
    {
        public bool ZUp, LeftHanded;
        /// <summary>0 stands for 1.</summary>
        public float UnitsPerMeter;
        /// <summary>The scene has the step and the gravity that this was previewed with, or else 60 Hz and 9.81 m/s².</summary>
        public Tuning? Like;
        /// <summary>Another rate, unless it is 0.</summary>
        public float StepHz;
        public Vec3? Gravity;
        /// <summary>With none, a step stays on the thread that asks for it.</summary>
        public RunJobs? RunJobs;

        public static SceneOptions Unity => new() { LeftHanded = true };
    }

    /// <summary>A level and the characters in it. Keep it for as long as you use anything that was made in it.</summary>
    public sealed unsafe class Scene : IDisposable
    {
        internal TonusScene Handle;
        readonly JobBridge? jobs;

        public Scene(in SceneOptions options)
        {
            var gravity = options.Gravity.GetValueOrDefault();
            var def = new TonusSceneDef
            {
                size = (uint)sizeof(TonusSceneDef),
                z_up = options.ZUp,
                left_handed = options.LeftHanded,
                units_per_meter = options.UnitsPerMeter,
                like = options.Like?.Handle ?? default,
                step_hz = options.StepHz,
                gravity = options.Gravity.HasValue ? &gravity : null,
            };
            jobs = options.RunJobs is null ? null : new JobBridge(options.RunJobs, ref def);
            fixed (TonusScene* handle = &Handle) Native.tonusCreateScene(&def, handle).Check();
            GC.KeepAlive(options.Like);
        }

        /// <summary>Frees it, and all that was made in it. No finalizer does, because handles do not keep it alive.</summary>
        public void Dispose()
        {
            if (Handle.id != 0) Native.tonusDestroyScene(Handle);
            Handle = default;
            jobs?.Dispose();
        }

        /// <summary>Plays a frame of any length, toward the poses and places that were set for its end.</summary>
        public void Advance(float seconds) => Finish(Native.tonusScene_Advance(Handle, seconds));

        /// <summary>For a game with a fixed step of the same length: takes exactly one step, and shows its end.</summary>
        public void Step() => Finish(Native.tonusScene_Step(Handle));

        void Finish(Result result)
        {
            result.Check();
            jobs?.Rethrow();
        }

        /// <summary>For such a game's frames: shows the instant that is this share of the way through the last step.</summary>
        public void Show(float share) => Native.tonusScene_Show(Handle, share).Check();

        public void ShiftOrigin(Vec3 origin) => Native.tonusScene_ShiftOrigin(Handle, origin).Check();

        /// <summary>What happened in the last frame or step, for <c>foreach</c>.</summary>
        public Events Events => new(Handle);

        /// <summary>The first thing or body on a straight way. With a solid <paramref name="shape"/>, that is moved along it.</summary>
        public bool CastRay(Vec3 origin, Vec3 direction, float distance, out RayHit hit,
            uint layers = uint.MaxValue, Character ignored = default, Shape shape = default)
        {
            var ray = new TonusRay
            {
                size = (uint)sizeof(TonusRay), origin = origin, direction = direction, distance = distance,
                layers = layers, ignored = ignored.Handle, shape = shape.Handle,
            };
            var found = new TonusRayHit { size = (uint)sizeof(TonusRayHit) };
            if (layers != 0) Native.tonusScene_CastRay(Handle, &ray, &found).Check();
            hit = new RayHit(found);
            return found.found;
        }

        /// <summary>Everything below the level plane through its place.</summary>
        public Shape CreateFloor()
        {
            TonusShape shape;
            Native.tonusCreateFloor(Handle, &shape).Check();
            return new Shape(shape);
        }

        public Shape CreateBox(Vec3 center, Vec3 half)
        {
            TonusShape shape;
            Native.tonusCreateBox(Handle, center, half, &shape).Check();
            return new Shape(shape);
        }

        /// <summary>A sphere if its ends are equal.</summary>
        public Shape CreateCapsule(Vec3 a, Vec3 b, float radius)
        {
            TonusShape shape;
            Native.tonusCreateCapsule(Handle, a, b, radius, &shape).Check();
            return new Shape(shape);
        }

        /// <summary>The convex hull of 4 to 256 points.</summary>
        public Shape CreateHull(ReadOnlySpan<Vec3> points)
        {
            TonusShape shape;
            fixed (Vec3* first = points) Native.tonusCreateHull(Handle, first, (uint)points.Length, &shape).Check();
            return new Shape(shape);
        }

        /// <summary>Triangles that are solid from both sides.</summary>
        public Shape CreateMesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices)
        {
            TonusShape shape;
            fixed (Vec3* points = vertices)
            fixed (int* corners = indices)
                Native.tonusCreateMesh(Handle, points, (uint)vertices.Length, (uint*)corners, (uint)indices.Length, &shape).Check();
            return new Shape(shape);
        }

        /// <summary>Terrain about its place, in rows of <paramref name="columns"/> along X.</summary>
        public Shape CreateHeightfield(ReadOnlySpan<float> heights, int columns, float width, float depth)
        {
            TonusShape shape;
            fixed (float* first = heights)
                Native.tonusCreateHeightfield(Handle, first, (uint)heights.Length, (uint)columns, width, depth, &shape).Check();
            return new Shape(shape);
        }

        /// <summary>Binds a skeleton to a tuning. Every pose is in the order of its bones. With none, the rig has the
        /// tuning's own. The clips are those of <see cref="Names.LayerClips"/>.</summary>
        public Rig CreateRig(Tuning tuning, ReadOnlySpan<Bone> bones = default, float scale = 1, ReadOnlySpan<Clip> clips = default) =>
            Rig.Create(Handle, tuning, bones, scale, clips);

        /// <summary>A copy of its things and characters, for rollback.</summary>
        public Snapshot CreateSnapshot()
        {
            TonusSnapshot snapshot;
            Native.tonusCreateSnapshot(Handle, &snapshot).Check();
            return new Snapshot(snapshot);
        }

        public void Restore(Snapshot snapshot) => Native.tonusScene_Restore(Handle, snapshot.Handle).Check();

        /// <summary>Its things and characters, for a saved game.</summary>
        public byte[] Save()
        {
            nuint size;
            Native.tonusScene_Save(Handle, null, 0, &size).Check();
            var bytes = new byte[size];
            fixed (byte* first = bytes) Native.tonusScene_Save(Handle, first, size, &size).Check();
            return bytes;
        }

        /// <summary>Replaces its things and characters with saved ones, which keep their ids. Make their rigs first, and
        /// load nothing from a machine that you do not trust.</summary>
        public void Load(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* first = bytes) Native.tonusScene_Load(Handle, first, (nuint)bytes.Length).Check();
        }

        public Character GetCharacter(uint id) => new(new TonusCharacter { scene = Handle, id = id });
        public Thing GetThing(uint id) => new(new TonusThing { scene = Handle, id = id });
    }

    /// <summary>A scene's state at one instant.</summary>
    public readonly struct Snapshot : IDisposable
    {
        internal readonly TonusSnapshot Handle;

        internal Snapshot(TonusSnapshot handle) => Handle = handle;

        public void Dispose() => Native.tonusDestroySnapshot(Handle);
    }
}
