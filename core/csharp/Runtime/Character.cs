#nullable enable
using System;

namespace Tonus
{
    /// <summary>A physical character. Points and directions are in the world, and no call here makes garbage.</summary>
    public readonly unsafe struct Character : IDisposable
    {
        internal readonly TonusCharacter Handle;

        internal Character(TonusCharacter handle) => Handle = handle;

        /// <summary>No other in its scene has the same. The default has 0.</summary>
        public uint Id => Handle.id;

        public void Dispose() => Native.tonusDestroyCharacter(Handle);

        /// <summary>The keyframes at the end of the coming frame: the skeleton's place, and each bone relative to its parent.</summary>
        public void SetPose(in Trs root, ReadOnlySpan<Trs> pose)
        {
            fixed (Trs* first = pose) Native.tonusCharacter_SetPose(Handle, root, first, (uint)pose.Length).Check();
        }

        /// <summary>The clips that make that pose, the heaviest first, for the tuning's rules and keys.</summary>
        public void SetClips(ReadOnlySpan<Playing> clips)
        {
            fixed (Playing* first = clips) Native.tonusCharacter_SetClips(Handle, (TonusPlaying*)first, (uint)clips.Length).Check();
        }

        /// <summary>What to show, for a skeleton that the game draws at <paramref name="root"/>.</summary>
        public void GetPose(in Trs root, Span<Trs> pose)
        {
            fixed (Trs* first = pose) Native.tonusCharacter_GetPose(Handle, root, first, (uint)pose.Length).Check();
        }

        /// <summary>Root motion: moves the root as staggers and falls have carried it. Call it after each frame.</summary>
        public void MoveRoot(ref Trs root)
        {
            fixed (Trs* place = &root) Native.tonusCharacter_MoveRoot(Handle, place).Check();
        }

        public CharacterState GetState()
        {
            var state = new TonusState { size = (uint)sizeof(TonusState) };
            Native.tonusCharacter_GetState(Handle, &state).Check();
            return new CharacterState(state);
        }

        public BoneState GetBone(int bone)
        {
            var state = new TonusBoneState { size = (uint)sizeof(TonusBoneState) };
            Native.tonusCharacter_GetBone(Handle, (uint)bone, &state).Check();
            return new BoneState(state);
        }

        /// <summary>Says that its root jumps in the coming frame. The bodies jump with it.</summary>
        public void Teleport() => Native.tonusCharacter_Teleport(Handle).Check();

        /// <summary>Where the moving platform under it is, so that it feels none of that motion. Null takes it off.</summary>
        public void StandOn(Trs? platform)
        {
            var place = platform.GetValueOrDefault();
            Native.tonusCharacter_StandOn(Handle, platform.HasValue ? &place : null).Check();
        }

        /// <summary>One that is disabled takes no steps, and nothing meets it.</summary>
        public void SetEnabled(bool enabled) => Native.tonusCharacter_SetEnabled(Handle, enabled).Check();
        public void SetDetail(Detail detail) => Native.tonusCharacter_SetDetail(Handle, (uint)detail).Check();
        public void SetLayers(uint isIn, uint meets) => Native.tonusCharacter_SetLayers(Handle, isIn, meets).Check();

        /// <summary>Lets the tuning's table choose the reaction. The strength is the m/s that the character gains.</summary>
        public void Hit(int bone, Vec3 point, Vec3 direction, float strength) =>
            Native.tonusCharacter_Hit(Handle, (uint)bone, point, direction, strength).Check();

        public void React(Name reaction, int bone, Vec3 point, Vec3 direction, float scale = 1) =>
            Native.tonusCharacter_React(Handle, reaction.Handle, (uint)bone, point, direction, scale).Check();

        public void ApplyImpulse(int bone, Vec3 point, Vec3 impulse) => Native.tonusCharacter_ApplyImpulse(Handle, (uint)bone, point, impulse).Check();
        public void AddVelocity(Vec3 velocity) => Native.tonusCharacter_AddVelocity(Handle, velocity).Check();
        public void SetProfile(Name profile, float seconds) => Native.tonusCharacter_SetProfile(Handle, profile.Handle, seconds).Check();

        public void SetProfileWeight(Name profile, float weight, float seconds) =>
            Native.tonusCharacter_SetProfileWeight(Handle, profile.Handle, weight, seconds).Check();

        /// <summary>Tells the tuning's rules and layers that a game event happened.</summary>
        public void Signal(Name name) => Native.tonusCharacter_Signal(Handle, name.Handle).Check();
        public void SetParameter(Name parameter, float value) => Native.tonusCharacter_SetParameter(Handle, parameter.Handle, value).Check();
        public void SetLayerWeight(Name layer, float weight) => Native.tonusCharacter_SetLayerWeight(Handle, layer.Handle, weight).Check();

        /// <summary>Points a hand at a place, until it is told another. A weight of 0 lowers the arm.</summary>
        public void Aim(Hand hand, Vec3 target, float weight = 1) => Native.tonusCharacter_Aim(Handle, (uint)hand, target, weight).Check();
        public void SetWind(Vec3 velocity) => Native.tonusCharacter_SetWind(Handle, velocity).Check();
        public void SetSeed(uint seed) => Native.tonusCharacter_SetSeed(Handle, seed).Check();

        /// <summary>Hands over to a free ragdoll.</summary>
        public void GoLimp(float seconds = 0.2f) => Native.tonusCharacter_GoLimp(Handle, seconds).Check();

        /// <summary>Lets it fall, still acting its clip.</summary>
        public void Release() => Native.tonusCharacter_Release(Handle).Check();

        /// <summary>Tells it to get up in one of the tuning's ways, once it lies still.</summary>
        public void StandUp() => Native.tonusCharacter_StandUp(Handle).Check();

        /// <summary>Gets up with the clip whose first pose was last set, and returns the root at which to play that.</summary>
        public Trs GetUp(float seconds)
        {
            Trs root;
            Native.tonusCharacter_GetUp(Handle, seconds, &root).Check();
            return root;
        }

        /// <summary>Has a biped stand by itself, and says where it is to walk, face and look.</summary>
        public void Balance(Vec3? goal = null, Vec3? facing = null, Vec3? gaze = null)
        {
            Vec3 a = goal.GetValueOrDefault(), b = facing.GetValueOrDefault(), c = gaze.GetValueOrDefault();
            Native.tonusCharacter_Balance(Handle, goal.HasValue ? &a : null, facing.HasValue ? &b : null, gaze.HasValue ? &c : null).Check();
        }

        public Item GetItem(int index)
        {
            var item = new TonusItem { size = (uint)sizeof(TonusItem) };
            Native.tonusCharacter_GetItem(Handle, (uint)index, &item).Check();
            return new Item(item);
        }

        /// <summary>The points of an item's shape, in its bone's frame without scale.</summary>
        public void GetItemPoints(int index, Span<Vec3> points)
        {
            fixed (Vec3* first = points) Native.tonusCharacter_GetItemPoints(Handle, (uint)index, first, (uint)points.Length).Check();
        }

        public void Equip(Name set) => Native.tonusCharacter_Equip(Handle, set.Handle).Check();
        public void DropItem(Name item) => Native.tonusCharacter_DropItem(Handle, item.Handle).Check();

        /// <summary>Puts a prop of the game's own on a bone. Its solid shape is in that bone's frame without scale.</summary>
        public void Attach(int bone, Shape shape, float mass) => Native.tonusCharacter_Attach(Handle, (uint)bone, shape.Handle, mass).Check();
        public void Detach(int bone) => Native.tonusCharacter_Detach(Handle, (uint)bone).Check();

        /// <summary>Draws a point of a body to a point of a target, or to a fixed place. It breaks at so many newtons, or
        /// with 0 never.</summary>
        public void Grip(int bone, Vec3 point, Vec3 to, Target target = default, float breaksAt = 0, bool rigid = false)
        {
            var def = new TonusGripDef
            {
                size = (uint)sizeof(TonusGripDef), bone = (uint)bone, point = point, to = to, target = target.Own, breaks_at = breaksAt, rigid = rigid,
            };
            Native.tonusCharacter_Grip(Handle, &def).Check();
        }

        public void LetGo(int bone) => Native.tonusCharacter_LetGo(Handle, (uint)bone).Check();

        public void GetClothPoints(int cloth, Span<Vec3> points)
        {
            fixed (Vec3* first = points) Native.tonusCharacter_GetClothPoints(Handle, (uint)cloth, first, (uint)points.Length).Check();
        }

        /// <summary>Moves a mesh's vertices with its cloth. They come skinned to the pose that is shown.</summary>
        public void DeformMesh(Wrap wrap, Span<Vec3> vertices)
        {
            fixed (Vec3* first = vertices) Native.tonusCharacter_DeformMesh(Handle, wrap.Handle, first, (uint)vertices.Length).Check();
        }

        /// <summary>Writes where its bodies are, for another machine, and returns the part of the buffer that it used.
        /// That is about 150 bytes for a biped.</summary>
        public Span<byte> GetCompactPose(Span<byte> buffer)
        {
            nuint size;
            fixed (byte* first = buffer) Native.tonusCharacter_GetCompactPose(Handle, first, (nuint)buffer.Length, &size).Check();
            return buffer[..(int)size];
        }

        /// <summary>Makes up the difference to another machine's compact pose, while it goes on moving.</summary>
        public void EaseToward(ReadOnlySpan<byte> pose, float seconds)
        {
            fixed (byte* first = pose) Native.tonusCharacter_EaseToward(Handle, first, (nuint)pose.Length, seconds).Check();
        }
    }
}
