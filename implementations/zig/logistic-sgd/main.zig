//! Logistic regression by mini-batch descent with weight decay.

const std = @import("std");
const Allocator = std.mem.Allocator;

const rate = 0.01;
const decay = 0.0001;
const epochs = 1000;
const batch_size = 10;
const report_every = 200;
const modulus = 2147483647;
const states = [_][]const u8{ "michigan", "nebraska", "oklahoma" };
const leanings = [_][]const u8{ "conservative", "moderate", "liberal" };
const inputs = [_][]const u8{"age"} ++ states ++ [_][]const u8{"income"} ++ leanings;

const Vector = [inputs.len]f64;
const Example = struct { x: Vector, y: u1 };
const Splits = struct { train: []Example, test_rows: []Example };
const Model = struct { weights: Vector = @splat(0), bias: f64 = 0 };
const Fit = struct { model: Model, losses: [epochs / report_every]f64 };

/// Knuth's subtractive generator, seeded as .NET's Random(0). Entry 0 is unused.
const Generator = struct {
    table: [56]i32,
    first: usize = 0,
    second: usize = 21,

    fn init() Generator {
        var table: [56]i32 = @splat(0);
        var a: i32 = 161803398;
        var b: i32 = 1;
        table[55] = a;
        for (1..55) |i| {
            table[21 * i % 55] = b;
            const next = @mod(a - b, modulus);
            a = b;
            b = next;
        }
        for (0..4) |_| {
            for (1..56) |i| table[i] = @mod(table[i] - table[1 + (i + 30) % 55], modulus);
        }
        return .{ .table = table };
    }

    fn draw(self: *Generator) f64 {
        self.first = self.first % 55 + 1;
        self.second = self.second % 55 + 1;
        self.table[self.first] = @mod(self.table[self.first] - self.table[self.second], modulus);
        return float(self.table[self.first]) / modulus;
    }
};

fn fail(comptime format: []const u8, args: anytype) noreturn {
    std.debug.print(format ++ "\n", args);
    std.process.exit(1);
}

fn float(whole: anytype) f64 {
    return @floatFromInt(whole);
}

fn oneHot(names: [3][]const u8, chosen: []const u8) [3]f64 {
    var x: [3]f64 = undefined;
    for (&x, names) |*input, name| input.* = if (std.mem.eql(u8, name, chosen)) 1 else 0;
    return x;
}

fn encode(age: f64, state: []const u8, income: f64, politics: []const u8) Vector {
    return [_]f64{age / 100} ++ oneHot(states, state) ++
        [_]f64{income / 100000} ++ oneHot(leanings, politics);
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

fn readPeople(io: std.Io, arena: Allocator, path: []const u8) !Splits {
    const text = std.Io.Dir.cwd().readFileAlloc(io, path, arena, .unlimited) catch |err|
        fail("cannot read {s}: {t}", .{ path, err });
    var lines = std.mem.tokenizeScalar(u8, text, '\n');
    const header = try cells(arena, lines.next() orelse "");
    const sex = column(header, "sex");
    const age = column(header, "age");
    const state = column(header, "state");
    const income = column(header, "income");
    const politics = column(header, "politics");
    const split = column(header, "split");

    var train: std.ArrayList(Example) = .empty;
    var test_rows: std.ArrayList(Example) = .empty;
    while (lines.next()) |line| {
        const row = try cells(arena, line);
        if (row.len != header.len) fail("wrong number of cells: {s}", .{line});
        const examples = if (std.mem.eql(u8, row[split], "train")) &train else &test_rows;
        try examples.append(arena, .{
            .x = encode(number(row[age]), row[state], number(row[income]), row[politics]),
            .y = @intFromBool(std.mem.eql(u8, row[sex], "F")),
        });
    }
    return .{ .train = train.items, .test_rows = test_rows.items };
}

fn sigmoid(z: f64) f64 {
    // If exp overflows it gives infinity, and the quotient is rightly 0.
    return 1 / (1 + @exp(-z));
}

fn probability(model: Model, x: Vector) f64 {
    var sum: f64 = 0;
    for (model.weights, x) |weight, input| sum += weight * input;
    return sigmoid(sum + model.bias);
}

fn shuffle(order: []Example, generator: *Generator) void {
    for (0..order.len) |i| {
        const ahead: usize = @intFromFloat(generator.draw() * float(order.len - i));
        if (ahead > 0) std.mem.swap(Example, &order[i], &order[i + ahead]);
    }
}

fn step(model: *Model, batch: []const Example) void {
    var gradient: Model = .{};
    for (batch) |row| {
        const residual = probability(model.*, row.x) - float(row.y);
        for (&gradient.weights, row.x) |*sum, input| sum.* += residual * input;
        gradient.bias += residual;
    }
    for (&model.weights, gradient.weights) |*weight, sum| weight.* -= rate * sum;
    model.bias -= rate * gradient.bias;
}

fn meanSquaredError(model: Model, examples: []const Example) f64 {
    var sum: f64 = 0;
    for (examples) |row| {
        const residual = probability(model, row.x) - float(row.y);
        sum += residual * residual;
    }
    return sum / float(examples.len);
}

fn fit(arena: Allocator, train: []const Example) !Fit {
    var generator: Generator = .init();
    var model: Model = .{};
    for (&model.weights) |*weight| weight.* = 0.02 * generator.draw() - 0.01;
    model.bias = 0.02 * generator.draw() - 0.01;

    const order = try arena.dupe(Example, train);
    var losses: [epochs / report_every]f64 = undefined;
    for (0..epochs) |epoch| {
        shuffle(order, &generator);
        var batches = std.mem.window(Example, order, batch_size, batch_size);
        while (batches.next()) |batch| step(&model, batch);
        for (&model.weights) |*weight| weight.* *= 1 - decay;
        if (epoch % report_every == 0) {
            losses[epoch / report_every] = meanSquaredError(model, train);
        }
    }
    return .{ .model = model, .losses = losses };
}

/// Counts by actual and predicted class.
fn confusion(model: Model, examples: []const Example) [2][2]usize {
    var counts: [2][2]usize = .{ .{ 0, 0 }, .{ 0, 0 } };
    for (examples) |row| counts[row.y][@intFromBool(probability(model, row.x) >= 0.5)] += 1;
    return counts;
}

fn ratio(part: f64, whole: f64) f64 {
    return if (whole == 0) 0 else part / whole;
}

fn accuracy(counts: [2][2]usize) f64 {
    const right = counts[0][0] + counts[1][1];
    return ratio(float(right), float(right + counts[0][1] + counts[1][0]));
}

pub fn main(init: std.process.Init) !void {
    const arena = init.arena.allocator();
    const args = try init.minimal.args.toSlice(arena);
    if (args.len != 2) fail("usage: main FILE", .{});
    const people = try readPeople(init.io, arena, args[1]);

    const fitted = try fit(arena, people.train);
    const model = fitted.model;
    const counts = confusion(model, people.test_rows);
    const precision = ratio(float(counts[1][1]), float(counts[1][1] + counts[0][1]));
    const recall = ratio(float(counts[1][1]), float(counts[1][1] + counts[1][0]));
    const person = encode(33, "nebraska", 50000, "conservative");

    var buffer: [1024]u8 = undefined;
    var stdout = std.Io.File.stdout().writerStreaming(init.io, &buffer);
    const out = &stdout.interface;
    try out.print("train_count {d}\n", .{people.train.len});
    try out.print("test_count {d}\n", .{people.test_rows.len});
    for (fitted.losses, 0..) |loss, i| {
        try out.print("loss_epoch_{d} {d}\n", .{ i * report_every, loss });
    }
    for (inputs, model.weights) |name, weight| try out.print("weight_{s} {d}\n", .{ name, weight });
    try out.print("bias {d}\n", .{model.bias});
    try out.print("train_accuracy {d}\n", .{accuracy(confusion(model, people.train))});
    try out.print("test_accuracy {d}\n", .{accuracy(counts)});
    try out.print("true_negative {d}\n", .{counts[0][0]});
    try out.print("false_positive {d}\n", .{counts[0][1]});
    try out.print("false_negative {d}\n", .{counts[1][0]});
    try out.print("true_positive {d}\n", .{counts[1][1]});
    try out.print("precision {d}\n", .{precision});
    try out.print("recall {d}\n", .{recall});
    try out.print("f1 {d}\n", .{ratio(2 * precision * recall, precision + recall)});
    try out.print("probability {d}\n", .{probability(model, person)});
    try out.flush();
}
