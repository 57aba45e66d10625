#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Tonus
{
    /// <summary>One bone of a game's skeleton.</summary>
    public readonly struct Bone
    {
        internal readonly string Name;
        internal readonly int Parent;
        internal readonly Trs Rest;

        /// <summary>The parent is an index, which may come later, or -1. The rest pose is relative to it.</summary>
        public Bone(string name, int parent, Trs rest) => (Name, Parent, Rest) = (name, parent, rest);
    }

    /// <summary>A clip that the tuning's layers or its aim play.</summary>
    public readonly struct Clip
    {
        internal readonly Name Name;
        internal readonly float Seconds;
        internal readonly Trs[] Poses;

        /// <summary>The poses are whole ones, at even times from its start to its end.</summary>
        public Clip(Name name, float seconds, Trs[] poses) => (Name, Seconds, Poses) = (name, seconds, poses);
    }

    /// <summary>One of a rig's cloths. Draw both sides of its triangles.</summary>
    public sealed class ClothInfo
    {
        public Name Name { get; internal set; }
        /// <summary>The rig's mesh that it moves, if it does. Draw that through a <see cref="Wrap"/> instead.</summary>
        public Name Mesh { get; internal set; }
        /// <summary>sRGB, as 0xRRGGBB.</summary>
        public uint Color { get; internal set; }
        public int PointCount => Uvs.Length / 2;
        public int[] Indices { get; internal set; } = Array.Empty<int>();
        /// <summary>Two for each point.</summary>
        public float[] Uvs { get; internal set; } = Array.Empty<float>();
    }

    /// <summary>A modelled mesh that is fastened to a cloth.</summary>
    public readonly struct Wrap : IDisposable
    {
        internal readonly TonusWrap Handle;

        internal Wrap(TonusWrap handle) => Handle = handle;

        public void Dispose() => Native.tonusDestroyWrap(Handle);
    }

    /// <summary>A skeleton with a tuning, which any number of characters share. They outlive it.</summary>
    public readonly unsafe struct Rig : IDisposable
    {
        readonly TonusRig handle;

        Rig(TonusRig handle) => this.handle = handle;

        internal static Rig Create(TonusScene scene, Tuning tuning, ReadOnlySpan<Bone> bones, float scale, ReadOnlySpan<Clip> clips)
        {
            var pinned = new List<GCHandle>();
            void* Pin(Array array)
            {
                pinned.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
                return (void*)pinned[^1].AddrOfPinnedObject();
            }
            try
            {
                var (ownBones, ownClips) = (new TonusBone[bones.Length], new TonusClip[clips.Length]);
                var boneCount = bones.IsEmpty ? tuning.GetNames(Names.Bones).Count : bones.Length;
                for (var index = 0; index < bones.Length; index++)
                {
                    var bone = bones[index];
                    ownBones[index] = new TonusBone { name = (byte*)Pin(Marshalling.Terminated(bone.Name)), parent = bone.Parent, rest = bone.Rest };
                }
                for (var index = 0; index < clips.Length; index++)
                {
                    var clip = clips[index];
                    var frames = Math.DivRem(clip.Poses.Length, boneCount, out var rest);
                    if (rest != 0) throw new TonusException(Result.WrongLength, $"the clip {clip.Name} needs whole poses of {boneCount} bones");
                    ownClips[index] = new TonusClip { name = clip.Name.Handle, seconds = clip.Seconds, poses = (Trs*)Pin(clip.Poses), frame_count = (uint)frames };
                }
                fixed (TonusBone* firstBone = ownBones)
                fixed (TonusClip* firstClip = ownClips)
                {
                    var def = new TonusRigDef
                    {
                        size = (uint)sizeof(TonusRigDef), tuning = tuning.Handle, scale = scale,
                        bones = firstBone, bone_count = (uint)bones.Length, clips = firstClip, clip_count = (uint)clips.Length,
                    };
                    TonusRig rig;
                    Native.tonusCreateRig(scene, &def, &rig).Check();
                    GC.KeepAlive(tuning);
                    return new Rig(rig);
                }
            }
            finally
            {
                pinned.ForEach(it => it.Free());
            }
        }

        TonusRigInfo Info()
        {
            var info = new TonusRigInfo { size = (uint)sizeof(TonusRigInfo) };
            Native.tonusRig_GetInfo(handle, &info).Check();
            return info;
        }

        public int BoneCount => (int)Info().bone_count;
        public int ClothCount => (int)Info().cloth_count;

        /// <summary>What will not play as it did in the editor, one to a line. Log it.</summary>
        public string Warnings => Marshalling.Text(Info().warnings);

        /// <summary>The index of the bone that the editor calls this.</summary>
        public int FindBone(string name)
        {
            uint bone;
            fixed (byte* bytes = Marshalling.Terminated(name)) Native.tonusRig_FindBone(handle, bytes, &bone).Check();
            return (int)bone;
        }

        public void GetRestPose(Span<Trs> pose)
        {
            fixed (Trs* first = pose) Native.tonusRig_GetRestPose(handle, first, (uint)pose.Length).Check();
        }

        /// <summary>Has all of its characters carry on under another tuning.</summary>
        public void Retune(Tuning tuning)
        {
            Native.tonusRig_Retune(handle, tuning.Handle).Check();
            GC.KeepAlive(tuning);
        }

        /// <summary>The root is the skeleton's place in the world. With no pose, it starts at rest.</summary>
        public Character CreateCharacter(in Trs root, ReadOnlySpan<Trs> pose = default, ulong userData = 0)
        {
            fixed (Trs* first = pose)
            {
                var def = new TonusCharacterDef
                {
                    size = (uint)sizeof(TonusCharacterDef), rig = handle, root = root, pose = first, bone_count = (uint)pose.Length, user_data = userData,
                };
                TonusCharacter character;
                Native.tonusCreateCharacter(&def, &character).Check();
                return new Character(character);
            }
        }

        public ClothInfo GetCloth(int index)
        {
            var cloth = new TonusCloth { size = (uint)sizeof(TonusCloth) };
            Native.tonusRig_GetCloth(handle, (uint)index, &cloth).Check();
            var info = new ClothInfo
            {
                Name = new Name(cloth.name), Mesh = new Name(cloth.mesh), Color = cloth.color,
                Indices = new int[cloth.index_count], Uvs = new float[2 * cloth.point_count],
            };
            fixed (int* indices = info.Indices)
            fixed (float* uvs = info.Uvs)
                Native.tonusRig_GetClothMesh(handle, (uint)index, (uint*)indices, cloth.index_count, uvs, 2 * cloth.point_count).Check();
            return info;
        }

        /// <summary>Fastens a mesh to a cloth. Its vertices are relative to the root, in the rest pose.</summary>
        public Wrap CreateWrap(int cloth, ReadOnlySpan<Vec3> vertices)
        {
            TonusWrap wrap;
            fixed (Vec3* first = vertices) Native.tonusCreateWrap(handle, (uint)cloth, first, (uint)vertices.Length, &wrap).Check();
            return new Wrap(wrap);
        }

        public void Dispose() => Native.tonusDestroyRig(handle);
    }
}
