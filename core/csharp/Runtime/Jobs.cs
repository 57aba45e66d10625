#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Tonus
{
    /// <summary>Calls <see cref="Job.Run"/> on up to <paramref name="count"/> threads, and returns when all those calls
    /// have. The results are the same however many there are.</summary>
    public delegate void RunJobs(Job job, int count);

    /// <summary>A step's work. It holds only a number, so an engine's own jobs can carry it.</summary>
    public readonly struct Job
    {
        readonly long number;

        internal Job(long number) => this.number = number;

        /// <summary>Works until nothing is left. After its step it does nothing.</summary>
        public void Run() => JobBridge.Run(number);
    }

    /// <summary>Carries a step's work to the game's <see cref="RunJobs"/>, and outlasts any call that is still in it.</summary>
    sealed unsafe class JobBridge : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Callback(IntPtr task, IntPtr context, uint count, IntPtr user);

        static readonly Callback Kept = OnJobs;
        static readonly Dictionary<long, JobBridge> Open = new();
        static long lastNumber;

        readonly RunJobs runJobs;
        GCHandle self;
        IntPtr task, context;
        int working;
        ExceptionDispatchInfo? thrown;

        public JobBridge(RunJobs runJobs, ref TonusSceneDef def)
        {
            this.runJobs = runJobs;
            self = GCHandle.Alloc(this, GCHandleType.Weak);
            def.run_jobs = (delegate* unmanaged[Cdecl]<delegate* unmanaged[Cdecl]<void*, void>, void*, uint, void*, void>)
                Marshal.GetFunctionPointerForDelegate(Kept);
            def.jobs_user = (void*)GCHandle.ToIntPtr(self);
        }

        public static void Run(long number)
        {
            JobBridge? bridge;
            lock (Open)
            {
                if (!Open.TryGetValue(number, out bridge)) return;
                Interlocked.Increment(ref bridge.working);
            }
            ((delegate* unmanaged[Cdecl]<void*, void>)bridge.task)((void*)bridge.context);
            Interlocked.Decrement(ref bridge.working);
        }

#if UNITY_5_3_OR_NEWER
        [AOT.MonoPInvokeCallback(typeof(Callback))]
#endif
        static void OnJobs(IntPtr task, IntPtr context, uint count, IntPtr user)
        {
            if (GCHandle.FromIntPtr(user).Target is not JobBridge bridge) return;
            (bridge.task, bridge.context) = (task, context);
            long number;
            lock (Open) Open.Add(number = ++lastNumber, bridge);
            try
            {
                bridge.runJobs(new Job(number), (int)count);
            }
            catch (Exception exception)
            {
                // It must not unwind through the library.
                bridge.thrown = ExceptionDispatchInfo.Capture(exception);
            }
            lock (Open) Open.Remove(number);
            for (var wait = new SpinWait(); Volatile.Read(ref bridge.working) > 0;) wait.SpinOnce();
        }

        /// <summary>Throws what the game's function threw in the last step.</summary>
        public void Rethrow()
        {
            var last = thrown;
            thrown = null;
            last?.Throw();
        }

        public void Dispose()
        {
            if (self.IsAllocated) self.Free();
        }
    }
}
