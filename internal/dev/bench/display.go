//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// The keys that are not characters.
const (
	backspace xproto.Keysym = 0xff08
	enter     xproto.Keysym = 0xff0d
	home      xproto.Keysym = 0xff50
	right     xproto.Keysym = 0xff53
	shift     xproto.Keysym = 0xffe1
	control   xproto.Keysym = 0xffe3
)

// display is a virtual display, on which the bench is keyboard and window manager.
type display struct {
	screen
	name   string
	xvfb   child
	conn   *xgb.Conn
	keymap *xproto.GetKeyboardMappingReply

	// longestPing is in nanoseconds, and pinging can be cleared to leave the window alone.
	longestPing atomic.Int64
	pinging     atomic.Bool
}

func (b *bench) newDisplay() (d *display, err error) {
	d = new(display)
	folder := b.newFolder()
	size := fmt.Sprintf("%dx%dx24", screenArea.Dx(), screenArea.Dy())
	d.xvfb, err = b.start(io.Discard, nil, "Xvfb", "-displayfd", "1", "-screen", "0", size,
		"-fbdir", folder, "-nolisten", "tcp", "-noreset", "-nocursor")
	if err != nil {
		return nil, err
	}
	err = d.connect(folder)
	if err != nil {
		d.close()
		return nil, fmt.Errorf("cannot use Xvfb: %w", err)
	}
	return d, nil
}

func (d *display) connect(folder string) error {
	number, err := bufio.NewReader(d.xvfb.Stdout).ReadString('\n')
	if err != nil {
		return err
	}
	d.name = ":" + strings.TrimSpace(number)
	d.screen, err = mapScreen(filepath.Join(folder, "Xvfb_screen0"))
	if err != nil {
		return err
	}
	xgb.Logger.SetOutput(io.Discard) // it would log that there is no Xauthority file
	d.conn, err = xgb.NewConnDisplay(d.name)
	if err != nil {
		return err
	}
	setup := xproto.Setup(d.conn)
	root := setup.DefaultScreen(d.conn).Root
	xproto.WarpPointer(d.conn, 0, root, 0, 0, 0, 0, int16(screenArea.Dx()-1), int16(screenArea.Dy()-1))
	d.keymap, err = xproto.GetKeyboardMapping(d.conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	d.pinging.Store(true)
	go d.manage()
	events := []uint32{xproto.EventMaskSubstructureNotify}
	return errors.Join(err, xtest.Init(d.conn),
		xproto.ChangeWindowAttributesChecked(d.conn, root, xproto.CwEventMask, events).Check())
}

func (d *display) close() {
	if d.conn != nil {
		d.conn.Close()
	}
	d.xvfb.Signal(syscall.SIGTERM)
	d.xvfb.stop()
	_ = syscall.Munmap(d.mapped)
}

func (d *display) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone // no ping is answered then, which fails the run
	}
	return reply.Atom
}

// manage focuses the window that appears, and pings it. The first ping is not
// counted, since it waits for the event loop to start.
func (d *display) manage() {
	protocols := d.atom("WM_PROTOCOLS")
	pingAtom := uint32(d.atom("_NET_WM_PING"))
	var window xproto.Window
	var sent time.Time
	ping := func() {
		data := xproto.ClientMessageDataUnionData32New([]uint32{pingAtom, 0, uint32(window), 0, 0})
		message := xproto.ClientMessageEvent{Format: 32, Window: window, Type: protocols, Data: data}
		xproto.SendEvent(d.conn, false, window, 0, string(message.Bytes()))
	}
	for {
		event, err := d.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		switch event := event.(type) {
		case xproto.MapNotifyEvent:
			if window == 0 {
				window = event.Window
				xproto.SetInputFocus(d.conn, xproto.InputFocusParent, window, xproto.TimeCurrentTime)
				ping()
			}
		case xproto.ClientMessageEvent:
			if event.Type != protocols || event.Data.Data32[0] != pingAtom {
				continue
			}
			if !sent.IsZero() {
				d.longestPing.Store(max(d.longestPing.Load(), int64(time.Since(sent))))
			}
			time.Sleep(5 * time.Millisecond)
			if d.pinging.Load() {
				sent = time.Now()
				ping()
			}
		}
	}
}

// press presses keys together, with Shift where one needs it.
func (d *display) press(keys ...xproto.Keysym) {
	perCode := int(d.keymap.KeysymsPerKeycode)
	first := int(xproto.Setup(d.conn).MinKeycode)
	var codes []byte
	for _, key := range keys {
		at := slices.Index(d.keymap.Keysyms, key)
		if at%perCode == 1 {
			codes = append(codes, byte(first+slices.Index(d.keymap.Keysyms, shift)/perCode))
		}
		codes = append(codes, byte(first+at/perCode))
	}
	for _, code := range codes {
		xtest.FakeInput(d.conn, xproto.KeyPress, code, 0, 0, 0, 0, 0)
	}
	for _, code := range slices.Backward(codes) {
		xtest.FakeInput(d.conn, xproto.KeyRelease, code, 0, 0, 0, 0, 0)
	}
}

func (d *display) write(text string) {
	for _, character := range text {
		d.press(xproto.Keysym(character))
	}
}
