//go:build unix

package cli

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"scansh/repl/job/save"
)

func TestSaveReplacesOnlyARegularFile(t *testing.T) {
	for leadsTo, status := range map[string]int{"nothing": 1, "no/folder": 1, "folder": 1, "fifo": 1, "link": 1, "dangling": 1, "saved": 0} {
		t.Run(leadsTo, func(t *testing.T) {
			inFolder(t, map[string]string{"saved": wholeSave})
			err := errors.Join(os.Mkdir("folder", 0o700), syscall.Mkfifo("fifo", 0o600), os.Symlink("nothing", "dangling"), os.Symlink(leadsTo, "link"))
			if err != nil {
				t.Fatal(err)
			}
			got := run("SET new 1\n:save --replace link")
			if got.status != status || strings.Contains(got.stderr, "regular file") != (status == 1) {
				t.Errorf("got %+v", got)
			}
			if now, err := os.Readlink("link"); now != leadsTo {
				t.Errorf("the link is gone: %v", err)
			}
			if files, _ := os.ReadDir("."); len(files) != 5 || strings.Contains(read(t, "saved"), "new") != (status == 0) {
				t.Errorf("left %v, and saved %q", files, read(t, "saved"))
			}
		})
	}
}

func TestSaveKeepsALinkThatAppearsMeanwhile(t *testing.T) {
	inFolder(t, nil)
	err := save.File("link", func(*save.Script) error { return os.Symlink("nothing", "link") })
	if now, _ := os.Readlink("link"); err == nil || now != "nothing" {
		t.Errorf("the link leads to %q, and the error is %v", now, err)
	}
}
