#nullable enable
using System;

namespace Tonus
{
    /// <summary>A shape that any number of things share. They outlive it.</summary>
    public readonly unsafe struct Shape : IDisposable
    {
        internal readonly TonusShape Handle;

        internal Shape(TonusShape handle) => Handle = handle;

        /// <summary>Adds an obstacle, which is never pushed. With a <paramref name="mass"/> in kilograms it is a loose
        /// body, which the game's own physics moves and characters push.</summary>
        public Thing CreateThing(in Trs place, float mass = 0, ulong userData = 0)
        {
            var def = new TonusThingDef { size = (uint)sizeof(TonusThingDef), shape = Handle, place = place, mass = mass, user_data = userData };
            TonusThing thing;
            Native.tonusCreateThing(&def, &thing).Check();
            return new Thing(thing);
        }

        public void Dispose() => Native.tonusDestroyShape(Handle);
    }

    /// <summary>An obstacle or a loose body.</summary>
    public readonly unsafe struct Thing : IDisposable
    {
        internal readonly TonusThing Handle;

        internal Thing(TonusThing handle) => Handle = handle;

        /// <summary>No other in its scene has the same. The default has 0.</summary>
        public uint Id => Handle.id;

        /// <summary>Moves an obstacle there during the coming frame. It carries and pushes what it touches.</summary>
        public void Move(in Trs place) => Native.tonusThing_Move(Handle, place).Check();

        /// <summary>Puts it there at once. Call it for a loose body before each frame, with a spin in radians a second.</summary>
        public void Place(in Trs place, Vec3 velocity = default, Vec3 spin = default) =>
            Native.tonusThing_Place(Handle, place, velocity, spin).Check();

        /// <summary>What the last frame did to a loose body. The linear part goes through the centre.</summary>
        public (Vec3 Linear, Vec3 Angular, Vec3 Center) GetImpulse()
        {
            var impulse = new TonusImpulse { size = (uint)sizeof(TonusImpulse) };
            Native.tonusThing_GetImpulse(Handle, &impulse).Check();
            return (impulse.linear, impulse.angular, impulse.center);
        }

        public void SetMaterial(float friction, float restitution) => Native.tonusThing_SetMaterial(Handle, friction, restitution).Check();

        /// <summary>Two things collide if each is in a layer that the other meets.</summary>
        public void SetLayers(uint isIn, uint meets) => Native.tonusThing_SetLayers(Handle, isIn, meets).Check();

        public void Dispose() => Native.tonusDestroyThing(Handle);
    }
}
