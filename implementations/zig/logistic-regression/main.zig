//! Logistic regression by full-batch gradient descent.

const std = @import("std");
const Allocator = std.mem.Allocator;

const rate = 0.5;
const steps = 1000;

const Vector = @Vector(3, f64);
const Student = struct { hours: f64, sleep: f64, passed: f64 };
const Splits = struct { train: []Student, test_rows: []Student };
const Spread = struct { mean: f64, deviation: f64 };
const Example = struct { x: Vector, y: f64 };

fn fail(comptime format: []const u8, args: anytype) noreturn {
    std.debug.print(format ++ "\n", args);
    std.process.exit(1);
}

fn cells(arena: Allocator, line: []const u8) ![]const []const u8 {
    var found: std.ArrayList([]const u8) = .empty;
    var parts = std.mem.splitScalar(u8, line, ',');
    while (parts.next()) |part| try found.append(arena, part);
    return found.items;
}

fn column(header: []const []const u8, name: []const u8) usize {
    for (header, 0..) |cell, index| {
        if (std.mem.eql(u8, cell, name)) return index;
    }
    fail("missing column {s}", .{name});
}

fn number(text: []const u8) f64 {
    const value = std.fmt.parseFloat(f64, text) catch std.math.nan(f64);
    return if (std.math.isFinite(value)) value else fail("not a number: {s}", .{text});
}

fn readStudents(io: std.Io, arena: Allocator, path: []const u8) !Splits {
    const text = std.Io.Dir.cwd().readFileAlloc(io, path, arena, .unlimited) catch |err|
        fail("cannot read {s}: {t}", .{ path, err });
    var lines = std.mem.tokenizeScalar(u8, text, '\n');
    const header = try cells(arena, lines.next() orelse "");
    const hours = column(header, "hours");
    const sleep = column(header, "sleep");
    const passed = column(header, "passed");
    const split = column(header, "split");

    var train: std.ArrayList(Student) = .empty;
    var test_rows: std.ArrayList(Student) = .empty;
    while (lines.next()) |line| {
        const row = try cells(arena, line);
        if (row.len != header.len) fail("wrong number of cells: {s}", .{line});
        const students = if (std.mem.eql(u8, row[split], "train")) &train else &test_rows;
        try students.append(arena, .{
            .hours = number(row[hours]),
            .sleep = number(row[sleep]),
            .passed = number(row[passed]),
        });
    }
    return .{ .train = train.items, .test_rows = test_rows.items };
}

fn float(count: usize) f64 {
    return @floatFromInt(count);
}

fn spread(train: []const Student, comptime feature: []const u8) Spread {
    var sum: f64 = 0;
    for (train) |student| sum += @field(student, feature);
    const mean = sum / float(train.len);
    var squares: f64 = 0;
    for (train) |student| {
        const gap = @field(student, feature) - mean;
        squares += gap * gap;
    }
    return .{ .mean = mean, .deviation = @sqrt(squares / float(train.len - 1)) };
}

fn standardise(arena: Allocator, students: []const Student, train: []const Student) ![]Example {
    const hours = spread(train, "hours");
    const sleep = spread(train, "sleep");
    const examples = try arena.alloc(Example, students.len);
    for (examples, students) |*example, student| {
        const x: Vector = .{
            1,
            (student.hours - hours.mean) / hours.deviation,
            (student.sleep - sleep.mean) / sleep.deviation,
        };
        example.* = .{ .x = x, .y = student.passed };
    }
    return examples;
}

fn sigmoid(z: f64) f64 {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + @exp(-z));
}

fn score(weights: Vector, x: Vector) f64 {
    return @reduce(.Add, weights * x);
}

fn step(weights: Vector, train: []const Example) Vector {
    var gradient: Vector = @splat(0);
    for (train) |row| {
        const residual: Vector = @splat(sigmoid(score(weights, row.x)) - row.y);
        gradient += residual * row.x;
    }
    const scale: Vector = @splat(rate / float(train.len));
    return weights - scale * gradient;
}

fn logLoss(weights: Vector, train: []const Example) f64 {
    var sum: f64 = 0;
    for (train) |row| {
        const z = score(weights, row.x);
        sum += @max(z, 0) - row.y * z + std.math.log1p(@exp(-@abs(z)));
    }
    return sum / float(train.len);
}

pub fn main(init: std.process.Init) !void {
    const arena = init.arena.allocator();
    const args = try init.minimal.args.toSlice(arena);
    if (args.len != 2) fail("usage: main FILE", .{});
    const students = try readStudents(init.io, arena, args[1]);
    const train = try standardise(arena, students.train, students.train);
    const test_rows = try standardise(arena, students.test_rows, students.train);

    var weights: Vector = @splat(0);
    for (0..steps) |_| weights = step(weights, train);
    var correct: usize = 0;
    for (test_rows) |row| {
        if ((sigmoid(score(weights, row.x)) >= 0.5) == (row.y == 1)) correct += 1;
    }

    var buffer: [1024]u8 = undefined;
    var stdout = std.Io.File.stdout().writerStreaming(init.io, &buffer);
    const out = &stdout.interface;
    try out.print("train_count {d}\n", .{train.len});
    try out.print("test_count {d}\n", .{test_rows.len});
    try out.print("intercept {d}\n", .{weights[0]});
    try out.print("weight_hours {d}\n", .{weights[1]});
    try out.print("weight_sleep {d}\n", .{weights[2]});
    try out.print("log_loss {d}\n", .{logLoss(weights, train)});
    try out.print("correct {d}\n", .{correct});
    try out.print("accuracy {d}\n", .{float(correct) / float(test_rows.len)});
    try out.flush();
}
