//go:build linux

package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"time"

	"github.com/chromedp/chromedp"

	"mcploupe/internal/base/rawjson"
)

// inspectorLimit is how long the Inspector is given for one step.
const inspectorLimit = time.Minute

//go:embed inspector.js
var inspectorScript string

var pageURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+/?\?\S+`)

// inspectorLists times the Inspector from its launch to a painted list of tools.
func (b *bench) inspectorLists(screenshotName string, l serverLoad) scenario {
	return func() (figures, error) {
		return b.inInspector(screenshotName, l, func(context.Context, figures) error { return nil })
	}
}

// inspectorCalls times it from a click on Execute to a painted result that has a text.
func (b *bench) inspectorCalls(tool string, l serverLoad, text string) scenario {
	return func() (figures, error) {
		return b.inInspector(fmt.Sprint(tool, "-", l.size+l.burst), l, func(page context.Context, result figures) error {
			if _, err := evaluate(page, fmt.Sprintf("bench.select(%q)", tool)); err != nil {
				return err
			}
			began := time.Now()
			longest, err := evaluate(page, fmt.Sprintf("bench.call(%q)", text))
			result[took] = time.Since(began).Seconds()
			result[stall] = longest
			result[gaveUp] = 0
			if errors.Is(err, context.DeadlineExceeded) {
				result[took] = inspectorLimit.Seconds()
				result[gaveUp] = 1
				err = nil
			}
			return err
		})
	}
}

// evaluate waits for a step of inspector.js, which gives the page's longest stall.
func evaluate(page context.Context, script string) (float64, error) {
	ctx, cancel := context.WithTimeout(page, inspectorLimit)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[float64](script, chromedp.EvalAwaitPromise))
}

// inInspector starts the Inspector and its browser at the same time, lists the tools, and plays a scenario.
func (b *bench) inInspector(screenshotName string, l serverLoad, play func(context.Context, figures) error) (figures, error) {
	home := b.newFolder()
	began := time.Now()
	node, err := b.startInspector(home, l)
	if err != nil {
		return nil, err
	}
	defer node.stop()
	defer node.Signal(syscall.SIGTERM)
	browser, closeBrowser := chromedp.NewExecAllocator(b.ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.WindowSize(1280, 800), chromedp.UserDataDir(b.newFolder()), chromedp.Env(cleanEnv(home)...), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// The page asks a font service for its fonts, and nothing may leave the machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true))...)
	defer closeBrowser()
	page, closePage := chromedp.NewContext(browser)
	defer closePage()

	peak := watchMemory(func() []int { return descendants(b.server) })
	result := figures{}
	err = openInspector(page, node)
	if err == nil {
		result[stall], err = evaluate(page, fmt.Sprintf("bench.list(%d)", l.tools))
	}
	result[took] = time.Since(began).Seconds()
	if err == nil {
		err = play(page, result)
	}
	result[memory] = peak()
	screenshotErr := screenshotPage(page, filepath.Join(b.shots, "inspector-"+screenshotName+".png"))
	if result[gaveUp] > 0 {
		return result, err // a frozen page gives no screenshot
	}
	return result, errors.Join(err, screenshotErr)
}

func (b *bench) startInspector(home string, l serverLoad) (child, error) {
	type entry struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
	}
	command := b.serverCommand(l)
	config := filepath.Join(home, "servers.json")
	servers := map[string]map[string]entry{"mcpServers": {"bench": {command[0], command[1:]}}}
	if err := os.WriteFile(config, rawjson.MustEncode(servers), 0o600); err != nil {
		return child{}, err
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return child{}, err
	}
	_, port, _ := net.SplitHostPort(free.Addr().String())
	_ = free.Close()
	env := append(cleanEnv(home), "HOST=127.0.0.1", "CLIENT_PORT="+port,
		"MCP_SANDBOX_PORT=0", "MCP_APP_ORIGIN_PORT=0", "MCP_AUTO_OPEN_ENABLED=false")
	return b.start(io.Discard, env, b.node, filepath.Join(peers, "mcp-inspector"), "--web", "--config", config)
}

// openInspector starts the browser, and goes to the URL that the Inspector prints.
func openInspector(page context.Context, node child) error {
	if err := errors.Join(chromedp.Do(page), node.Stdout.SetReadDeadline(time.Now().Add(inspectorLimit))); err != nil {
		return err
	}
	for lines := bufio.NewScanner(node.Stdout); lines.Scan(); {
		if address := pageURL.FindString(lines.Text()); address != "" {
			if err := chromedp.Do(page, chromedp.Navigate(address)); err != nil {
				return err
			}
			_, err := evaluate(page, inspectorScript)
			return err
		}
	}
	return errors.New("no URL was printed: check that -node is Node 22 or later")
}

func screenshotPage(page context.Context, path string) error {
	ctx, cancel := context.WithTimeout(page, inspectorLimit/3)
	defer cancel()
	picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	return os.WriteFile(path, picture, 0o600)
}
