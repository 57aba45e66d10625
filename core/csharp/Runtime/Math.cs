#nullable enable

namespace Tonus
{
    /// <summary>A point or a direction, in the game's own axes and unit.</summary>
    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vec3(System.Numerics.Vector3 it) => new(it.X, it.Y, it.Z);
        public static implicit operator System.Numerics.Vector3(Vec3 it) => new(it.X, it.Y, it.Z);
#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec3(UnityEngine.Vector3 it) => new(it.x, it.y, it.z);
        public static implicit operator UnityEngine.Vector3(Vec3 it) => new(it.X, it.Y, it.Z);
#endif
    }

    /// <summary>A rotation.</summary>
    public struct Quat
    {
        public float X, Y, Z, W;

        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        public static implicit operator Quat(System.Numerics.Quaternion it) => new(it.X, it.Y, it.Z, it.W);
        public static implicit operator System.Numerics.Quaternion(Quat it) => new(it.X, it.Y, it.Z, it.W);
#if UNITY_5_3_OR_NEWER
        public static implicit operator Quat(UnityEngine.Quaternion it) => new(it.x, it.y, it.z, it.w);
        public static implicit operator UnityEngine.Quaternion(Quat it) => new(it.X, it.Y, it.Z, it.W);
#endif
    }

    /// <summary>A position, a rotation and a scale. A place in the world ignores its scale.</summary>
    public struct Trs
    {
        public Vec3 Position;
        public Quat Rotation;
        public Vec3 Scale;

        public Trs(Vec3 position, Quat rotation, Vec3 scale) => (Position, Rotation, Scale) = (position, rotation, scale);
        public Trs(Vec3 position, Quat rotation) : this(position, rotation, new Vec3(1, 1, 1)) { }
        public Trs(Vec3 position) : this(position, new Quat(0, 0, 0, 1)) { }

        public static Trs Identity => new(default(Vec3));
    }
}
