// Package adapters holds the code that is loaded into a PHP, Python or Node server to trace its listeners,
// and the environment that loads it.
package adapters

import (
	"embed"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Variable names the environment variable with the adapters' folder, for servers that load one by hand.
const Variable = "MCPLOUPE_ADAPTERS"

//go:embed php/*.php python/*.py node/*.cjs
var sources embed.FS

// Dir is a private folder with a copy of the adapters.
type Dir string

// Install writes the adapters into a new temporary folder.
func Install() (Dir, error) {
	path, err := os.MkdirTemp("", "mcploupe-adapters-")
	if err != nil {
		return "", err
	}
	dir := Dir(path)
	err = errors.Join(os.CopyFS(path, sources), dir.writePHPSettings())
	if err != nil {
		return "", errors.Join(err, dir.Remove())
	}
	return dir, nil
}

// Remove deletes the folder.
func (d Dir) Remove() error { return os.RemoveAll(string(d)) }

func (d Dir) join(names ...string) string { return filepath.Join(string(d), filepath.Join(names...)) }

func (d Dir) writePHPSettings() error {
	// PHP expands the variable, so no character of the path needs quoting.
	const prepend = `auto_prepend_file = "${` + Variable + `}/php/mcploupe.php"` + "\n"
	preload := `opcache.preload = "${` + Variable + `}/php/mcploupe-preload.php"` + "\n"
	if os.Geteuid() == 0 {
		preload += "opcache.preload_user = root\n" // PHP refuses to preload as root unless told so
	}
	return errors.Join(d.writeINI("php-ini", prepend), d.writeINI("php-server-ini", preload))
}

func (d Dir) writeINI(folder, settings string) error {
	if err := os.Mkdir(d.join(folder), 0o700); err != nil {
		return err
	}
	return os.WriteFile(d.join(folder, "mcploupe.ini"), []byte(settings), 0o600)
}

// WithPHPServer adds to the result of Env what a command needs if it runs PHP's built-in web server.
// PHP 8.2 ignores auto_prepend_file for a router script, so the adapter is preloaded, which Windows does not support.
func (d Dir) WithPHPServer(env []string, command string, args []string) []string {
	if runtime.GOOS == "windows" || LanguageOf(command, args) != "php" || !slices.Contains(args, "-S") {
		return env
	}
	folders, _ := lookup(env, "PHP_INI_SCAN_DIR")
	return append(env, "PHP_INI_SCAN_DIR="+folders+string(os.PathListSeparator)+d.join("php-server-ini"))
}

// Env returns a server's KEY=VALUE pairs with those that load the adapters.
// It adds to the values that the server would otherwise get, from own or from this process.
func (d Dir) Env(own []string) []string {
	separator := string(os.PathListSeparator)
	pythonPath := d.join("python")
	if existing, _ := lookup(own, "PYTHONPATH"); existing != "" {
		pythonPath += separator + existing
	}
	nodeOptions, _ := lookup(own, "NODE_OPTIONS")
	nodeOptions = strings.TrimSpace(nodeOptions + " --require " + strconv.Quote(d.join("node", "mcploupe.cjs")))

	// An empty entry stands for PHP's default folder. A variable that is set but empty turns that folder off.
	phpDirs, isSet := lookup(own, "PHP_INI_SCAN_DIR")
	if phpDirs != "" || !isSet {
		phpDirs += separator
	}
	return append(slices.Clone(own),
		Variable+"="+string(d),
		"PYTHONPATH="+pythonPath,
		"NODE_OPTIONS="+nodeOptions,
		"PHP_INI_SCAN_DIR="+phpDirs+d.join("php-ini"),
	)
}

// OwnEnv is the reverse of Env: it drops the variables that tracing appended.
func OwnEnv(env []string) []string {
	first := slices.IndexFunc(env, func(pair string) bool { return strings.HasPrefix(pair, Variable+"=") })
	if first < 0 {
		return env
	}
	return env[:first]
}

func lookup(own []string, name string) (value string, isSet bool) {
	for _, pair := range slices.Backward(own) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value, true
		}
	}
	return os.LookupEnv(name)
}
