// verify -- '-DPRINT=printf("%s",shared)' => 1 use after free
// verify -- '-DPRINT=printf("%%%-*d%5.2f%lu%.*s",2,1,0.5,1UL,1,shared)' => 1 use after free
// verify -- '-DPRINT=fprintf(stderr,shared)' => 1 use after free
// verify -- '-DPRINT=puts(shared)' => 1 use after free
// verify -- '-DPRINT=std::cout<<shared' => 1 use after free
// verify -- '-DPRINT=std::cout<<std::string_view(shared,1)' => 1 use after free
// verify -- '-DPRINT=while(!flag)puts(label)' => 1 reading flag
// verify -- '-DPRINT=std::cout<<name' => 1 data race on name
// verify -- '-DPRINT=printf("%s",unended)' => 1 out of the bounds of unended
// verify -- '-DPRINT=printf("%.2s%.*s%s",unended,2,unended,(char*)0)' => 0 no fault
// verify -- '-DPRINT=printf("%p%.0s%.s%%s",shared,shared,shared)' => 0 no fault
// verify -- '-DPRINT=std::cout<<(void*)shared' => 0 no fault
// verify -- '-DPRINT=(void)std::string().at(1)' => 2 an exception is thrown
#include <atomic>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>
#include <thread>

std::atomic<int> flag;
char label[] = "a";
char *shared;
char unended[2] = {'a', 'b'};
std::string name = "a";

int main()
{
    shared = strdup("hi");
    std::thread other([] {
        name = label;
        free(shared);
    });
    PRINT;
    other.join();
}
