// verify -m rc11 => 0 no fault
// verify -- -DPUBLISH=std::memory_order_relaxed => 1 relaxed -> release (store)
#include <atomic>
#include <cassert>
#include <condition_variable>
#include <iostream>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#ifndef PUBLISH
#define PUBLISH std::memory_order_release
#endif

struct Greeting {
    virtual ~Greeting() = default;
    std::string text = std::string("a text that is too long to be kept in place") + "!";
};

static int next_number()
{
    static auto counter = std::make_unique<std::atomic<int>>(0);
    return ++*counter;
}

int main()
{
    auto greeting = std::make_shared<Greeting>();
    std::atomic<int> is_published{0};
    std::mutex mutex;
    std::condition_variable changed;
    std::once_flag once;
    int data = 0, answer = 0;
    std::thread reader([&, greeting] {
        is_published.wait(0, std::memory_order_acquire);
        std::call_once(once, next_number);
        std::lock_guard<std::mutex> lock(mutex);
        answer = data + (int)greeting->text.size();
        changed.notify_one();
    });
    data = 1;
    is_published.store(1, PUBLISH);
    is_published.notify_one();
    {
        std::unique_lock<std::mutex> lock(mutex);
        changed.wait(lock, [&] { return answer != 0; });
    }
    reader.join();
    std::cout << "answer " << answer << std::endl;
    assert(answer == 45 && next_number() == 2);
}
