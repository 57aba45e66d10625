#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tonus
{
    /// <summary>A call that Tonus refused. The message gives the cause and the remedy.</summary>
    public sealed class TonusException : Exception
    {
        public Result Result { get; }

        internal TonusException(Result result, string message) : base(message) => Result = result;
    }

    static unsafe class Marshalling
    {
        public static void Check(this Result result)
        {
            if (result != Result.Ok) throw new TonusException(result, Text(Native.tonusGetLastError()));
        }

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        public static byte[] Terminated(string text) => Encoding.UTF8.GetBytes(text + "\0");
    }
}
