// verify => 0 no fault
#include <cassert>
#include <future>
#include <list>
#include <map>
#include <unordered_map>

int main()
{
    std::map<int, int> ordered;
    std::unordered_map<int, int> hashed;
    auto size = std::async(std::launch::async, [&] {
        for (int key : {4, 2, 6, 1, 3, 5, 7})
            ordered[key] = hashed[key] = key;
        return ordered.size();
    });
    assert(size.get() == 7 && hashed.at(3) == 3);
    for (int key : {4, 1, 7})
        ordered.erase(key);
    std::list<int> keys;
    for (auto entry = ordered.rbegin(); entry != ordered.rend(); ++entry)
        keys.push_front(entry->first);
    assert(keys == std::list<int>({2, 3, 5, 6}) && std::next(ordered.begin(), 4) == ordered.end());
}
