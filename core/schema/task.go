package schema

// ExtensionTasks is the key under which both sides offer tasks from 2026-07-28 on.
const ExtensionTasks = "io.modelcontextprotocol/tasks"

// ToolExecution says how a tool may be run.
type ToolExecution struct {
	TaskSupport TaskSupport `json:"taskSupport,omitzero"`
}

// TaskSupport says whether a tool runs as a task. An empty one means TaskForbidden.
type TaskSupport string

// The kinds of support for tasks.
const (
	TaskForbidden TaskSupport = "forbidden"
	TaskOptional  TaskSupport = "optional"
	TaskRequired  TaskSupport = "required"
)

// TaskStatus is the state of a task.
type TaskStatus string

// The statuses of a task.
const (
	TaskWorking       TaskStatus = "working"
	TaskInputRequired TaskStatus = "input_required"
	TaskCompleted     TaskStatus = "completed"
	TaskFailed        TaskStatus = "failed"
	TaskCancelled     TaskStatus = "cancelled"
)

// Task is a long-running call. It has the fields that 2025-11-25 and 2026-07-28 share.
type Task struct {
	ID      string     `json:"taskId"`
	Status  TaskStatus `json:"status"`
	Message string     `json:"statusMessage,omitzero"`
}
