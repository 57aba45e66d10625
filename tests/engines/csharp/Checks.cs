// Checks replay TUNING: as replay.c. Checks calls TUNING: frames make no garbage, and errors are exceptions.
using System;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text;
using System.Threading.Tasks;
using Tonus;

using var tuning = Tuning.Load(args[1]);
if (args[0] == "replay") Replay();
else
{
    MakesNoGarbage();
    ThrowsAndRunsJobs();
}

void Replay()
{
    var words = Console.In.ReadToEnd().Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
    var (next, printed) = (0, new StringBuilder());
    float Number() => float.Parse(words[next++]);
    Vec3 Vector() => new(Number(), Number(), Number());
    Trs Transform() => new(Vector(), new Quat(Number(), Number(), Number(), Number()), Vector());

    using var scene = new Scene(new SceneOptions { Like = tuning, ZUp = Number() != 0, LeftHanded = Number() != 0, UnitsPerMeter = Number() });
    scene.CreateFloor().CreateThing(Trs.Identity);
    scene.CreateBox(default, Vector()).CreateThing(Transform());
    var bones = Enumerable.Range(0, (int)Number()).Select(_ => new Bone(words[next++], (int)Number(), Transform())).ToArray();
    var (rig, hero) = (scene.CreateRig(tuning, bones, Number()), default(Character));
    for (int step = 0, steps = (int)Number(); step < steps; step++)
    {
        var (root, pose, struck) = (Transform(), bones.Select(_ => Transform()).ToArray(), (int)Number());
        if (struck >= 0) hero.Hit(struck, Vector(), Vector(), Number());
        if (step == 0) hero = rig.CreateCharacter(root, pose);
        else
        {
            hero.SetPose(root, pose);
            scene.Step();
        }
        hero.GetPose(root, pose);
        foreach (var number in System.Runtime.InteropServices.MemoryMarshal.Cast<Trs, float>(pose)) printed.Append(number).Append(' ');
    }
    Console.Write(printed);
}

void MakesNoGarbage()
{
    using var scene = new Scene(new SceneOptions { LeftHanded = true, RunJobs = (job, _) => job.Run() });
    scene.CreateFloor().CreateThing(Trs.Identity, userData: 77);
    var crate = scene.CreateBox(default, new Vec3(0.2f, 0.2f, 0.2f)).CreateThing(new Trs(new Vec3(0, 1, -0.6f)), 5);
    var rig = scene.CreateRig(tuning);
    var roots = new[] { Trs.Identity, new Trs(new Vec3(3, 0, 0)) };
    var all = roots.Select(root => rig.CreateCharacter(root)).ToArray();
    var (rest, shown, points) = (new Trs[rig.BoneCount], new Trs[rig.BoneCount], new Vec3[rig.GetCloth(0).PointCount]);
    var (idle, buffer, falls, floors, pushed) = (new Name("idle"), new byte[256], 0, 0, 0f);
    rig.GetRestPose(rest);

    void Frame(int number)
    {
        for (var it = 0; it < all.Length; it++)
        {
            all[it].SetPose(roots[it], rest);
            all[it].SetClips(stackalloc[] { new Playing(idle, number / 144f) });
            all[it].SetParameter(idle, 1);
        }
        if (scene.CastRay(new Vec3(0, 1.3f, 5), new Vec3(0, 0, -1), 10, out var hit) && number == 20)
            hit.Target.Character.Hit(hit.Target.Bone, hit.Point, new Vec3(0, 0, -1), 4.5f);
        crate.Place(new Trs(new Vec3(0, 1, -0.6f)));
        scene.Advance(1 / 144f);
        pushed += crate.GetImpulse().Linear.Z;
        foreach (var it in scene.Events)
        {
            falls += it.Kind == EventKind.Fell ? 1 : 0;
            floors += it.Other.UserData == 77 ? 1 : 0;
        }
        for (var it = 0; it < all.Length; it++)
        {
            all[it].MoveRoot(ref roots[it]);
            all[it].GetPose(roots[it], shown);
            all[it].GetClothPoints(0, points);
            Require(all[it].GetCompactPose(buffer).Length > 100 && all[it].GetBone(0).Place.Position.Y > 0 && !all[it].GetState().IsLimp);
        }
    }

    // The first call of each function makes its stub, so the frames are played twice.
    using var start = scene.CreateSnapshot();
    for (var number = 0; number < 400; number++) Frame(number);
    scene.Restore(start);
    roots[0] = Trs.Identity;
    var before = GC.GetAllocatedBytesForCurrentThread();
    for (var number = 0; number < 400; number++) Frame(number);
    var garbage = GC.GetAllocatedBytesForCurrentThread() - before;
    Require(garbage == 0, $"{garbage} bytes of garbage");
    Require(falls == 2 && floors > 0 && pushed < -1 && roots[0].Position.Z < -0.3f && points[0].Y > 1);
}

void ThrowsAndRunsJobs()
{
    Job late = default;
    var fails = false;
    Vec3 Fall(RunJobs runJobs)
    {
        using var scene = new Scene(new SceneOptions { RunJobs = runJobs });
        var rig = scene.CreateRig(tuning);
        var all = Enumerable.Range(0, 4).Select(it => rig.CreateCharacter(new Trs(new Vec3(0.1f * it, 2 * it, 0)))).ToArray();
        scene.CreateFloor().CreateThing(Trs.Identity);
        Array.ForEach(all, it => it.GoLimp(0));
        using var start = scene.CreateSnapshot();
        var saved = scene.Save();
        scene.Advance(0.1f);
        scene.Restore(start);
        scene.Load(saved);
        for (var step = 0; step < 90; step++) scene.Step();
        Require(Refusal(() => all[0].SetProfile(new Name("natrual"), 0)) is { Result: Result.UnknownName } it && it.Message.Contains("natural"));
        Require(Refusal(() => all[0].SetPose(Trs.Identity, new Trs[2])).Result == Result.WrongLength);
        all[0].Dispose();
        Require(Refusal(() => all[0].StandUp()).Result == Result.StaleHandle && Refusal(() => default(Character).StandUp()) != null);
        return scene.GetCharacter(all[3].Id).GetBone(0).Place.Position;
    }
    RunJobs parallel = (job, count) =>
    {
        if (fails) Tuning.Parse("{"u8);
        Parallel.For(0, count, _ => job.Run());
        late = job;
    };
    Require(Fall(null).Equals(Fall(parallel)) && Fall(null).Y < 1);
    late.Run();
    fails = true;
    Require(Refusal(() => Fall(parallel)).Result == Result.BadData);
}

static TonusException Refusal(Action call)
{
    try { call(); }
    catch (TonusException refusal) { return refusal; }
    return null;
}

static void Require(bool holds, [CallerArgumentExpression(nameof(holds))] string text = "")
{
    if (!holds) throw new InvalidOperationException(text);
}
