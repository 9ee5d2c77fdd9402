package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mcploupe/app/target"
)

const (
	claudeDesktop = "Claude Desktop"
	claudeCode    = "Claude Code"
	cursor        = "Cursor"
	vsCode        = "VS Code"
	windsurf      = "Windsurf"
	zed           = "Zed"
	cline         = "Cline"
	geminiCLI     = "Gemini CLI"
	codex         = "Codex"
	openCode      = "opencode"
	goose         = "goose"
	// devinDesktop is Windsurf's new name. It spells a remote server differently.
	devinDesktop = "Devin Desktop"
)

type location struct{ client, path string }

// projectFiles are relative to a project's folder.
var projectFiles = []location{
	{claudeCode, ".mcp.json"},
	{cursor, ".cursor/mcp.json"},
	{vsCode, ".vscode/mcp.json"},
	{vsCode, ".vscode/settings.json"},
	{windsurf, ".devin/mcp_config.json"},
	{windsurf, ".devin/mcp_config.local.json"},
	{zed, ".zed/settings.json"},
	{geminiCLI, ".gemini/settings.json"},
	{codex, ".codex/config.toml"},
	{openCode, "opencode.json"},
	{openCode, "opencode.jsonc"},
	{"", "server.json"},
}

// userFiles returns where the clients keep a user's own servers.
func userFiles() (files []location) {
	// Without these folders the paths are relative, and are left out.
	home, _ := os.UserHomeDir()
	settings, _ := os.UserConfigDir()
	add := func(client string, parts ...string) {
		if path := filepath.Join(parts...); filepath.IsAbs(parts[0]) {
			files = append(files, location{client, path})
		}
	}
	add(claudeDesktop, settings, "Claude/claude_desktop_config.json")
	add(claudeDesktop, os.Getenv("LOCALAPPDATA"),
		"Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json")
	add(claudeCode, cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")
	add(cursor, home, ".cursor/mcp.json")
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium"} {
		add(vsCode, settings, editor, "User/mcp.json")
		add(vsCode, settings, editor, "User/settings.json")
	}
	add(windsurf, home, ".codeium/windsurf/mcp_config.json")
	add(windsurf, settings, "devin/mcp_config.json")
	add(windsurf, home, ".config/devin/mcp_config.json") // on macOS too
	add(zed, settings, "zed/settings.json")
	add(zed, home, ".config/zed/settings.json") // on macOS too
	add(cline, home, ".cline/data/settings/cline_mcp_settings.json")
	for _, editor := range []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"} {
		add(cline, settings, editor, "User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json")
	}
	add(geminiCLI, home, ".gemini/settings.json")
	add(codex, cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")
	dotConfig := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	add(openCode, dotConfig, "opencode/opencode.json")
	add(openCode, dotConfig, "opencode/opencode.jsonc")
	add(goose, dotConfig, "goose/config.yaml")
	add(goose, os.Getenv("APPDATA"), "Block/goose/config/config.yaml")
	return files
}

// Find reads the known files in the working folder and the user's settings.
// It returns those that have servers, and those that exist but cannot be read.
func Find() (files []File) {
	for _, place := range slices.Concat(projectFiles, userFiles()) {
		file := Load(filepath.FromSlash(place.path))
		absent := errors.Is(file.Err, fs.ErrNotExist) || errors.Is(file.Err, syscall.ENOTDIR)
		seen := slices.ContainsFunc(files, func(other File) bool { return other.Path == file.Path })
		if !absent && !seen && (len(file.Entries) > 0 || file.Err != nil) {
			files = append(files, file)
		}
	}
	return files
}

var clientByFileName = map[string]string{
	"claude_desktop_config.json": claudeDesktop,
	".claude.json":               claudeCode,
	"cline_mcp_settings.json":    cline,
}

// sourceAt works out which client owns a file, and the folder that its relative paths start from.
func sourceAt(path string) source {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	for _, place := range userFiles() {
		if place.path == path {
			return source{place.client, target.Origin{File: path}}
		}
	}
	for _, place := range projectFiles {
		if folder, ok := strings.CutSuffix(path, filepath.FromSlash("/"+place.path)); ok {
			return source{place.client, target.Origin{File: path, Folder: cmp.Or(folder, "/")}}
		}
	}
	client := clientByFileName[filepath.Base(path)]
	return source{client, target.Origin{File: path, Folder: filepath.Dir(path)}}
}
