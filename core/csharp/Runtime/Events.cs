#nullable enable

namespace Tonus
{
    /// <summary>A thing, or a character's bone. The other has an id of 0.</summary>
    public readonly struct Target
    {
        internal readonly TonusTarget Own;

        internal Target(TonusTarget own) => Own = own;
        public Target(Thing thing) => Own = new TonusTarget { thing = thing.Handle };
        public Target(Character character, int bone) => Own = new TonusTarget { character = character.Handle, bone = (uint)bone };

        public Thing Thing => new(Own.thing);
        public Character Character => new(Own.character);
        public int Bone => (int)Own.bone;
        public ulong UserData => Own.user_data;
    }

    /// <summary>Where a ray first meets something.</summary>
    public readonly struct RayHit
    {
        readonly TonusRayHit own;

        internal RayHit(TonusRayHit own) => this.own = own;

        public Target Target => new(own.target);
        public float Distance => own.distance;
        public Vec3 Point => own.point;
        public Vec3 Normal => own.normal;
    }

    /// <summary>Something that happened to a character in a step. Its kind says which parts it has.</summary>
    public readonly struct SceneEvent
    {
        readonly TonusEvent own;

        internal SceneEvent(TonusEvent own) => this.own = own;

        public EventKind Kind => own.kind;
        public Target Subject => new(own.subject);
        public Target Other => new(own.other);
        public Vec3 Point => own.point;
        public Vec3 Normal => own.normal;
        public float Impulse => own.impulse;
        public bool Began => own.began;
        public int Item => (int)own.item;
        public Trs Place => own.place;
        public Vec3 Velocity => own.velocity;
        public Vec3 Spin => own.spin;
    }

    /// <summary>The events of a scene's last frame.</summary>
    public unsafe struct Events
    {
        readonly TonusScene scene;
        uint next;

        internal Events(TonusScene scene) => (this.scene, next, Current) = (scene, 0, default);

        public SceneEvent Current { get; private set; }

        public readonly Events GetEnumerator() => this;

        public bool MoveNext()
        {
            uint count;
            Native.tonusScene_GetEventCount(scene, &count).Check();
            if (next >= count) return false;
            var found = new TonusEvent { size = (uint)sizeof(TonusEvent) };
            Native.tonusScene_GetEvent(scene, next++, &found).Check();
            Current = new SceneEvent(found);
            return true;
        }
    }
}
