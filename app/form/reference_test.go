package form

import (
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/core/client"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
	"mcploupe/internal/dev/mcptest"
)

// knowledge is what a user knows and a schema cannot: text by a field's path,
// or by the tool's name and that path.
type knowledge map[string]string

// callEveryTool fills in each tool's form, once with the required fields and
// once with all, and wants each call to succeed. Start gives a fresh server.
func callEveryTool(t *testing.T, atLeast int, start func(t *testing.T) (transport.Stdio, knowledge)) {
	for name, optional := range map[string]bool{"required": false, "all": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			way, known := start(t)
			server := mcptest.Must(client.New(about.Client(), way))
			defer server.Close()
			if err := server.Connect(t.Context()); err != nil {
				t.Fatal(err)
			}
			tools := mcptest.Must(server.ListTools(t.Context())).Entries
			if len(tools) < atLeast {
				t.Errorf("there are only %d tools", len(tools))
			}
			for _, tool := range tools {
				form := fill(t, New(tool.Value.InputSchema), tool.Key, known, optional)
				arguments := mcptest.Must(form.Value())
				result, err := server.CallTool(t.Context(), tool.Key, arguments)
				if err != nil {
					t.Errorf("%s %s: %v", tool.Key, arguments, err)
				} else if result.IsError || form.Problems() != nil {
					t.Errorf("%s %s: %s, %+v", tool.Key, arguments, result.Raw, form.Problems())
				}
				t.Logf("%s %s", tool.Key, arguments)
			}
		})
	}
}

func fill(t *testing.T, form *Form, tool string, known knowledge, optional bool) *Form {
	for _, field := range form.Root.Children {
		field.Required = field.Required || optional
	}
	form.FillExample()
	for _, prefix := range []string{"", tool} {
		for key, text := range known {
			path, ok := strings.CutPrefix(key, prefix+"/")
			// What is known of every tool goes only where the example has put something.
			if ok && (prefix == tool || rawjson.Get(mcptest.Must(form.Value()), strings.Split(path, "/")...) != nil) {
				enterAt(t, form, "/"+path, text)
			}
		}
	}
	return form
}

// enterAt types into the field at a path, which the example may have made.
func enterAt(t *testing.T, form *Form, path, text string) {
	field := form.Root.fieldAt(path)
	if field.Path() != path {
		t.Fatalf("there is no field %s", path)
	}
	if field.Kind == JSON { // an example of null
		field.Set(nil)
	}
	field.SetText(text)
}

func TestFormsOfServerEverything(t *testing.T) {
	callEveryTool(t, 12, func(t *testing.T) (transport.Stdio, knowledge) {
		way := mcptest.NPM(t, "mcp-server-everything")
		way.Env = []string{"GZIP_ALLOWED_DOMAINS=localhost"}
		return way, knowledge{"gzip-file-as-resource/data": "data:text/plain,hello", "trigger-long-running-operation/duration": "0.1"}
	})
}

func TestFormsOfServerFilesystem(t *testing.T) {
	callEveryTool(t, 14, func(t *testing.T) (transport.Stdio, knowledge) {
		folder := t.TempDir()
		file := mcptest.WriteFile(t, filepath.Join(folder, "a.txt"), "example\n")
		known := knowledge{"/path": file, "/paths/0": file, "/source": file, "/destination": file + ".moved", "/tail": ""}
		for _, tool := range []string{"create_directory", "list_directory", "list_directory_with_sizes", "directory_tree", "search_files", "get_file_info"} {
			known[tool+"/path"] = folder
		}
		return mcptest.NPM(t, "mcp-server-filesystem", folder), known
	})
}

func TestFormsOfServerMemory(t *testing.T) {
	callEveryTool(t, 9, func(t *testing.T) (transport.Stdio, knowledge) {
		way := mcptest.NPM(t, "mcp-server-memory")
		way.Env = []string{"MEMORY_FILE_PATH=" + filepath.Join(t.TempDir(), "memory.jsonl")}
		return way, nil
	})
}

// The Python SDKs derive their schemas from pydantic models, with $defs, anyOf and formats that Zod does not write.
func TestFormsOfPythonServers(t *testing.T) {
	for name, environment := range map[string]string{"fastmcp": "fastmcp3", "sdk": "fastmcp2"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			python := mcptest.Tool(t, environment+"/bin/python")
			callEveryTool(t, 5, func(*testing.T) (transport.Stdio, knowledge) {
				env := []string{"FASTMCP_CHECK_FOR_UPDATES=off", "PYTHONDONTWRITEBYTECODE=1"}
				return transport.Stdio{Command: python, Args: []string{"testdata/python/models.py", name}, Env: env}, nil
			})
		})
	}
}
