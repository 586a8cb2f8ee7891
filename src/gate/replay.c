#include "gate/judge_state.h"

Replay *judge_replay(Judge *judge G_GNUC_UNUSED, const Subject *subject G_GNUC_UNUSED,
                     const Judgement *judgement G_GNUC_UNUSED, GError **error)
{
    fail_in(error, ERROR_UNSUPPORTED, NULL, "counterexamples cannot be written as tests yet");
    return NULL;
}

void replay_free(Replay *replay)
{
    g_free(replay);
}
