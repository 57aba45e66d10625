#nullable enable

namespace Tonus
{
    /// <summary>A clip that makes part of a pose.</summary>
    public readonly struct Playing
    {
        readonly TonusPlaying own;

        public Playing(Name name, float seconds) => own = new TonusPlaying { name = name.Handle, seconds = seconds };

        public Name Name => new(own.name);
        public float Seconds => own.seconds;
    }

    /// <summary>How a character is after the last step.</summary>
    public readonly struct CharacterState
    {
        readonly TonusState own;

        internal CharacterState(TonusState own) => this.own = own;

        public Doing Behaviour => own.behaviour;
        public bool IsLimp => own.limp;
        public bool IsAsleep => own.asleep;
        public bool IsFaceUp => own.face_up;
        public int ItemCount => (int)own.item_count;
        public ulong UserData => own.user_data;
    }

    /// <summary>Where a bone is shown in the world, and how the body that moves it goes.</summary>
    public readonly struct BoneState
    {
        readonly TonusBoneState own;

        internal BoneState(TonusBoneState own) => this.own = own;

        public Trs Place => own.place;
        public Vec3 Velocity => own.velocity;
        public Vec3 Spin => own.spin;
        /// <summary>Newtons.</summary>
        public float GripForce => own.grip_force;
    }

    /// <summary>One item of a character's equipment.</summary>
    public readonly struct Item
    {
        readonly TonusItem own;

        internal Item(TonusItem own) => this.own = own;

        /// <summary>Unless it has a model, this is also the name of its mesh in the rig.</summary>
        public Name Name => new(own.name);
        public int Bone => (int)own.bone;
        public float Mass => own.mass;
        /// <summary>Show its mesh only while this holds.</summary>
        public bool IsCarried => own.carried;
        /// <summary>For an item from a file of its own: its place in its bone's frame without scale.</summary>
        public Trs? Model => own.has_model ? own.model : null;
        /// <summary>Its shape is the convex hull of so many points, grown by the radius.</summary>
        public int PointCount => (int)own.point_count;
        public float Radius => own.radius;
    }
}
