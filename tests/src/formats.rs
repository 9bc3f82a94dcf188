//! One small plan in each format, for the tests that must hold for all of them.

/// A plan about a bee yard with two tasks, of which the first is done.
pub struct Format {
    pub dialect: &'static str,
    pub text: &'static str,
    /// The id of the open task, which fits the lid in `lid.txt`.
    pub open: &'static str,
}

const fn format(dialect: &'static str, open: &'static str, text: &'static str) -> Format {
    Format {
        dialect,
        text,
        open,
    }
}

pub const FORMATS: &[Format] = &[
    format(
        "phases",
        "2",
        "# Hive

## Phase 1: Build the box ✅

Nail it.

## Phase 2: Fit the lid

Create `lid.txt`.
",
    ),
    format(
        "phases",
        "2",
        "# Hive

## Phase 1: Build the box

### Success criteria
- [x] It stands

## Phase 2: Fit the lid

Create `lid.txt`.

### Success criteria
- [ ] It closes
- [ ] It is dry
",
    ),
    format(
        "units",
        "U2",
        "# Hive

### U1. Build the box

Status: Done

### U2. Fit the lid

Status: Pending

Create `lid.txt`.
",
    ),
    format(
        "units",
        "2",
        "- [x] **Unit 1: Build the box**

**Goal:** a box.

- [ ] **Unit 2: Fit the lid**

**Goal:** create `lid.txt`.
",
    ),
    format(
        "steps",
        "2",
        "# Hive

## Steps

1. [x] Build the box
2. Fit the lid in `lid.txt`

## Verification

- [ ] The bees stay
",
    ),
    format(
        "conductor",
        "2",
        "## Phase 1: Wood

- [x] Task: Build the box
    - [x] Saw
- [ ] Task: Fit the lid
    - [ ] Create `lid.txt`
",
    ),
    format(
        "execplan",
        "2",
        "# Hive

## Progress

- [x] (2031-04-02) Build the box
- [ ] Fit the lid in `lid.txt`

## Decision Log

Cedar.

## Plan of Work

### Milestone 1: Wood

Saw it.
",
    ),
    format(
        "bmad",
        "2",
        "# Story 1.1: Hive

## Tasks / Subtasks

- [x] Task 1: Build the box (AC: 1)
- [ ] Task 2: Fit the lid in `lid.txt` (AC: 2)

## Dev Notes

### Task 1: What we know of boxes

They are square.
",
    ),
    format(
        "table",
        "TASK-002",
        "### Implementation Phase 1

| Task | Description | Completed | Date |
|---|---|---|---|
| TASK-001 | Build the box | ✅ | 2031-04-02 |
| TASK-002 | Fit the lid in `lid.txt` |  | |
",
    ),
    format(
        "table",
        "2",
        "| # | Task | Files | Depends on | Status |
|---|---|---|---|---|
| 1 | Build the box | `box.txt` | - | Done |
| 2 | Fit the lid | `lid.txt` | 1 | Pending |
",
    ),
    format(
        "cursor",
        "lid",
        "---
name: Hive
todos:
  - id: box
    content: Build the box
    status: completed
  - id: lid
    content: Fit the lid in `lid.txt`
    status: pending
    dependencies:
      - box
---

# Hive
",
    ),
    format(
        "gsd",
        "2",
        r#"<tasks>

<task type="auto" status="done">
  <name>Task 1: Build the box</name>
  <files>box.txt</files>
</task>

<task type="auto">
  <name>Task 2: Fit the lid</name>
  <files>lid.txt</files>
  <action>Saw it.</action>
</task>

</tasks>
"#,
    ),
    format(
        "ralph",
        "US-002",
        r#"{
  "project": "Hive",
  "userStories": [
    {"id": "US-001", "title": "Build the box", "passes": true, "notes": ""},
    {
      "id": "US-002",
      "title": "Fit the lid",
      "acceptanceCriteria": ["Create `lid.txt`"],
      "passes": false,
      "notes": ""
    }
  ]
}
"#,
    ),
    format(
        "taskmaster",
        "2",
        r#"{
  "master": {
    "tasks": [
      {"id": 1, "title": "Build the box", "status": "done", "dependencies": []},
      {
        "id": 2,
        "title": "Fit the lid",
        "details": "Create `lid.txt`",
        "status": "pending",
        "dependencies": [1]
      }
    ]
  }
}
"#,
    ),
];
