package train

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
)

var format = pack.Format{Kind: "checkpoint", Version: 1, Remedy: "delete it to train from the start"}

// checkpoint is the file's one section, in gob.
type checkpoint struct {
	Key       string
	State     state
	Variables map[string][]byte // weights, the optimiser's moments and the random state
}

func (l *loop) key() string {
	return fmt.Sprint(l.Key, l.Seed, l.Epochs, l.LearningRate, l.WeightDecay)
}

func (l *loop) save() error {
	if l.saved = time.Now(); l.Checkpoint == "" || l.Done+l.Step == 0 {
		return nil
	}
	c := checkpoint{l.key(), l.state, map[string][]byte{}}
	for v := range l.store.IterVariables() {
		if err := v.MustValue().ConstBytes(func(data []byte) { c.Variables[v.Path()] = bytes.Clone(data) }); err != nil {
			return err
		}
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(c); err != nil {
		return err
	}
	return pack.WriteFile(l.Checkpoint, format, pack.Part{Name: "state", Data: data.Bytes()})
}

func (l *loop) resume(ctx context.Context) error {
	f, err := pack.Open(l.Checkpoint, format)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	data, err := f.Bytes("state")
	if err != nil {
		return err
	}
	var c checkpoint
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&c); err != nil {
		return f.Damaged(err.Error())
	}
	if c.Key != l.key() {
		return fault.Invalidf("%s is the checkpoint of a run with other data or settings; repeat that run's command to finish it, or %s",
			l.Checkpoint, format.Remedy)
	}
	// One step makes every variable, and each is then overwritten.
	_, batch := l.plan()
	if _, err := l.step(0, batch(0)); err != nil {
		return err
	}
	for v := range l.store.IterVariables() {
		saved := c.Variables[v.Path()]
		if int64(len(saved)) != v.Shape().ByteSize() {
			return f.Damaged("it lacks the variable " + v.Path())
		}
		if err := v.MustValue().MutableBytes(func(data []byte) { copy(data, saved) }); err != nil {
			return err
		}
	}
	l.state = c.State
	progress.Noticef(ctx, "resuming from %s, at step %d of epoch %d", l.Checkpoint, l.Step+1, l.Done+1)
	return nil
}
