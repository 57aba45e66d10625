#nullable enable
using System;
using System.Collections.Generic;

namespace Tonus
{
    /// <summary>A text that has become a number. Make each once and keep it: making one allocates.</summary>
    public readonly unsafe struct Name : IEquatable<Name>
    {
        internal readonly TonusName Handle;

        internal Name(TonusName handle) => Handle = handle;

        public Name(string text)
        {
            fixed (byte* bytes = Marshalling.Terminated(text)) Handle = Native.tonusName(bytes);
        }

        /// <summary>False for the default, which names nothing.</summary>
        public bool Exists => Handle.id != 0;

        public override string ToString() => Marshalling.Text(Native.tonusName_GetText(Handle));
        public bool Equals(Name other) => Handle.id == other.Handle.id;
        public override bool Equals(object? obj) => obj is Name other && Equals(other);
        public override int GetHashCode() => (int)Handle.id;
        public static bool operator ==(Name a, Name b) => a.Equals(b);
        public static bool operator !=(Name a, Name b) => !a.Equals(b);
    }

    /// <summary>An exported X.tuning.json. Rigs that were made with it outlive it.</summary>
    public sealed unsafe class Tuning : IDisposable
    {
        internal TonusTuning Handle;

        Tuning(TonusTuning handle) => Handle = handle;

        ~Tuning() => Dispose();

        public static Tuning Load(string path)
        {
            TonusTuning handle;
            fixed (byte* bytes = Marshalling.Terminated(path)) Native.tonusLoadTuning(bytes, &handle).Check();
            return new Tuning(handle);
        }

        /// <summary>Reads the bytes of a tuning's file.</summary>
        public static Tuning Parse(ReadOnlySpan<byte> json)
        {
            TonusTuning handle;
            fixed (byte* bytes = json) Native.tonusParseTuning(bytes, (nuint)json.Length, &handle).Check();
            return new Tuning(handle);
        }

        /// <summary>For live tuning, after <see cref="Load"/>: call it every frame, and <see cref="Rig.Retune"/> when it
        /// returns true. A broken file throws once, and the tuning stays as it was.</summary>
        public bool Reload()
        {
            bool changed;
            Native.tonusTuning_Reload(Handle, &changed).Check();
            return changed;
        }

        public List<Name> GetNames(Names list)
        {
            var names = new List<Name>();
            while (true)
            {
                TonusName name;
                Native.tonusTuning_GetName(Handle, (uint)list, (uint)names.Count, &name).Check();
                if (name.id == 0) return names;
                names.Add(new Name(name));
            }
        }

        public void Dispose()
        {
            if (Handle.id != 0) Native.tonusDestroyTuning(Handle);
            Handle = default;
            GC.SuppressFinalize(this);
        }
    }
}
